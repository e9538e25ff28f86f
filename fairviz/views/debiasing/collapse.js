// @ts-nocheck
// Slides points from where they were to where the projection put them. Python computed both ends.
const PAUSE = 250,
  SLIDE = 900;

function draw(canvas, scene, progress) {
  const ratio = window.devicePixelRatio || 1,
    width = canvas.clientWidth,
    height = canvas.clientHeight;
  canvas.width = width * ratio;
  canvas.height = height * ratio;
  const pen = canvas.getContext("2d"),
    style = getComputedStyle(canvas);
  pen.scale(ratio, ratio);
  const left = 26,
    bottom = height - 24;
  const px = (x) => left + ((x + 1) / 2) * (width - left - 8),
    py = (y) => 6 + ((1 - y) / 2) * (bottom - 12);
  const colours = new Map(scene.legend.map((each) => [each.id, each.colour]));
  const dots = (share, radius, alpha) => {
    pen.globalAlpha = alpha;
    scene.y.forEach((y, i) => {
      pen.fillStyle = colours.get(scene.group[i]);
      pen.beginPath();
      pen.arc(px(scene.from[i] + share * (scene.to[i] - scene.from[i])), py(y), radius, 0, 2 * Math.PI);
      pen.fill();
    });
  };
  if (scene.moves) dots(0, 2.2, 0.33);
  dots(progress * progress * (3 - 2 * progress), 2.8, 0.85);

  pen.globalAlpha = 0.7;
  pen.fillStyle = style.color;
  pen.font = `13px ${style.fontFamily}`;
  pen.textAlign = "center";
  pen.fillText(scene.xLabel, px(0), height - 5);
  pen.rotate(-Math.PI / 2);
  pen.fillText(scene.yLabel, -bottom / 2, 13);
}

function element(tag, css, text = "") {
  const made = document.createElement(tag);
  made.style.cssText = css;
  made.textContent = text;
  return made;
}

export default function ({ parentElement, data: scene }) {
  const signature = JSON.stringify(scene);
  if (parentElement.signature === signature) return;
  parentElement.signature = signature;
  parentElement.stop?.();

  const holder = element(
    "div",
    `position:relative;height:${scene.height}px;display:flex;flex-direction:column;font-size:13px`,
  );
  const legend = element("div", "display:flex;flex-wrap:wrap;gap:0 12px;align-items:center");
  const canvas = element("canvas", "width:100%;flex:1;min-height:0");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", scene.xLabel);
  for (const each of scene.legend) {
    const entry = element("span", "", each.name);
    entry.prepend(element("span", `color:${each.colour}`, "● "));
    legend.append(entry);
  }
  holder.append(legend, canvas);
  parentElement.append(holder);

  let progress = 1,
    frame = 0;
  const play = () => {
    cancelAnimationFrame(frame);
    const start = performance.now() + PAUSE;
    const tick = (now) => {
      const next = Math.min(1, Math.max(0, (now - start) / SLIDE));
      if (next !== progress) draw(canvas, scene, next);
      progress = next;
      if (progress < 1) frame = requestAnimationFrame(tick);
    };
    tick(performance.now());
  };
  if (scene.moves) {
    const again = element(
      "button",
      "position:absolute;right:0;bottom:0;border:0;background:none;color:var(--st-primary-color);font:inherit;cursor:pointer",
      "↻ Again",
    );
    again.onclick = play;
    legend.append(again);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
  }
  const sizes = new ResizeObserver(() => draw(canvas, scene, progress));
  sizes.observe(canvas);
  parentElement.stop = () => {
    cancelAnimationFrame(frame);
    sizes.disconnect();
    holder.remove();
  };
}
