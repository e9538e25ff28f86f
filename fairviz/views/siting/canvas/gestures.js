// Pointer and keyboard: pan, zoom, hover and playback. The editor is asked first.

function watchPointer(player) {
  const { canvas, camera } = player.picture,
    { editor } = player;
  let press = null;
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    const { offsetX: x, offsetY: y } = event;
    press = { x, y, travelled: 0, site: player.siteAt(x, y) };
    player.tell("");
  };
  canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
    if (!press) {
      canvas.style.cursor = editor.cursor(player.siteAt(x, y));
      return player.tell(player.nameAt(x, y), x, y);
    }
    press.travelled += Math.hypot(x - press.x, y - press.y);
    if (press.travelled > 4 && !editor.drag(press.site, x, y)) camera.pan(x - press.x, y - press.y);
    Object.assign(press, { x, y });
    player.redraw();
  };
  canvas.onpointerup = ({ offsetX: x, offsetY: y }) => {
    if (press) press.travelled > 4 ? editor.drop() : editor.click(press.site, x, y);
    press = null;
    player.redraw();
  };
  canvas.onpointercancel = () => {
    press = editor.held = null;
    player.redraw();
  };
  canvas.ondblclick = ({ offsetX: x, offsetY: y }) => {
    if (!editor.sketch) camera.zoomBy(2, x, y);
    player.redraw();
  };
  canvas.onpointerleave = () => player.tell("");
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // a pinch sets ctrlKey; the plain wheel scrolls the page
      event.preventDefault();
      camera.zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / 300), event.offsetX, event.offsetY);
      player.redraw();
    },
    { passive: false },
  );
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHORTCUTS = { " ": "play", ArrowLeft: "back", ArrowRight: "next", "+": "in", "=": "in", "-": "out", 0: "fit" };

function watchKeys(player) {
  const { root, editor, timeline, picture } = player;
  const react = (event) => {
    const { key } = event,
      arrow = ARROWS[key];
    if (editor.key(event)) return true;
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if (arrow && event.shiftKey) picture.camera.pan(-40 * arrow[0], -40 * arrow[1]);
    else if (key === "Home" || key === "End") timeline.rest(key === "Home" ? 0 : timeline.last);
    else if (SHORTCUTS[key]) player.act(SHORTCUTS[key]);
    else return false;
    return true;
  };
  const onKey = (event) => {
    if (!root.isConnected) return document.removeEventListener("keydown", onKey);
    const path = event.composedPath(),
      target = path[0],
      inside = path.includes(root);
    const anywhere = player.scene.options.arrows && /^(ArrowLeft|ArrowRight| )$/.test(event.key);
    const taken = inside ? "select" : "input:not([type=checkbox]), textarea, [role=slider], [role=radio]";
    if (!(inside || anywhere) || target.matches(taken) || (event.key === " " && target.matches("button, input")))
      return;
    if (target.matches("button") && event.key === "Enter") return;
    if (react(event)) event.preventDefault();
    player.redraw();
  };
  document.addEventListener("keydown", onKey);
}
