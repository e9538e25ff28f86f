// Keeps one Plotly plot alive and updates it in place, once it is on the screen.
const loading = new Promise(function load(resolve) {
  const script = Object.assign(document.createElement("script"), { src: "plotly.min.js" });
  script.onload = () => resolve(window.Plotly);
  script.onerror = () => {
    script.remove();
    setTimeout(load, 2000, resolve); // the connection may come back
  };
  document.head.append(script);
});

/** @param {HTMLElement} parent */
function create(parent) {
  const plot = parent.appendChild(document.createElement("div"));
  /** @type {ChartInput} */
  let given;
  let drawn = "";
  let visible = false;
  const draw = async () => {
    const Plotly = await loading;
    const { figure, name, textSize, clickable } = given.data;
    const { color, fontFamily } = getComputedStyle(plot);
    const width = plot.clientWidth;
    const wanted = [figure, textSize, color, width].join();
    if (!visible || !width || wanted === drawn) return;
    const first = !drawn;
    drawn = wanted;
    const { data, layout } = JSON.parse(figure);
    const shown = await Plotly.react(
      plot,
      data,
      { ...layout, width, font: { color, family: fontFamily, size: textSize } },
      { displaylogo: false, modeBarButtons: [[saveButton(Plotly, name)]] },
    );
    if (first && clickable) {
      shown.on("plotly_click", (/** @type {Untyped} */ { points: [{ customdata }] }) => {
        if (customdata) given.setTriggerValue("click", customdata[0]);
      });
    }
  };
  const sights = new IntersectionObserver((entries) => {
    visible = entries[entries.length - 1].isIntersecting;
    draw();
  });
  const sizes = new ResizeObserver(draw);
  sights.observe(plot);
  sizes.observe(plot);
  plot.style.transition = "color 1ms"; // so that a change of theme is heard
  plot.addEventListener("transitionend", draw);
  const remove = () => {
    if (plot.isConnected) return;
    sights.disconnect();
    sizes.disconnect();
    window.Plotly?.purge(plot);
  };
  return (/** @type {ChartInput} */ latest) => {
    given = latest;
    plot.style.height = `${given.data.height}px`;
    draw();
    return () => setTimeout(remove);
  };
}

// The same object each time, or Plotly would take the configuration as changed and start afresh.
const buttons = /** @type {Record<string, object>} */ ({});
const saveButton = (/** @type {Untyped} */ Plotly, /** @type {string} */ filename) =>
  (buttons[filename] ??= {
    name: "Save as an image",
    icon: Plotly.Icons.camera,
    click: (/** @type {Untyped} */ plot) => {
      const paper_bgcolor = getComputedStyle(plot).getPropertyValue("--st-background-color");
      Plotly.downloadImage(
        { data: plot.data, layout: { ...plot.layout, paper_bgcolor } },
        { filename, format: "png", scale: 2, width: plot.clientWidth, height: plot.clientHeight },
      );
    },
  });

/** @param {ChartInput} given */
export default function (given) {
  given.parentElement.show ??= create(given.parentElement);
  return given.parentElement.show(given);
}
