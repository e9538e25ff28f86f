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

function create(parent) {
  const plot = parent.appendChild(document.createElement("div"));
  const chart = { plot, given: null, drawn: null, visible: false };
  chart.draw = async () => {
    const Plotly = await loading;
    const { color, fontFamily } = getComputedStyle(plot), width = plot.clientWidth;
    const wanted = [chart.given.data.figure, chart.given.data.textSize, color, width].join();
    if (!chart.visible || !width || wanted === chart.drawn) return;
    const first = chart.drawn === null;
    chart.drawn = wanted;
    const { figure, name, textSize, clickable } = chart.given.data, { data, layout } = JSON.parse(figure);
    await Plotly.react(
      plot,
      data,
      { ...layout, width, font: { color, family: fontFamily, size: textSize } },
      { displaylogo: false, modeBarButtons: [[saveButton(Plotly, name)]] },
    );
    if (first && clickable) {
      plot.on("plotly_click", ({ points: [{ customdata }] }) => {
        if (customdata) chart.given.setTriggerValue("click", customdata[0]);
      });
    }
  };
  const sights = new IntersectionObserver((entries) => {
    chart.visible = entries.at(-1).isIntersecting;
    chart.draw();
  });
  const sizes = new ResizeObserver(chart.draw);
  sights.observe(plot);
  sizes.observe(plot);
  plot.style.transition = "color 1ms"; // so that a change of theme is heard
  plot.addEventListener("transitionend", chart.draw);
  chart.remove = () => {
    if (plot.isConnected) return;
    sights.disconnect();
    sizes.disconnect();
    window.Plotly?.purge(plot);
  };
  return chart;
}

// The same object each time, or Plotly would take the configuration as changed and start afresh.
const buttons = {};
const saveButton = (Plotly, filename) =>
  (buttons[filename] ??= {
    name: "Save as an image",
    icon: Plotly.Icons.camera,
    click: (plot) => {
      const paper_bgcolor = getComputedStyle(plot).getPropertyValue("--st-background-color");
      Plotly.downloadImage(
        { data: plot.data, layout: { ...plot.layout, paper_bgcolor } },
        { filename, format: "png", scale: 2, width: plot.clientWidth, height: plot.clientHeight },
      );
    },
  });

export default function (given) {
  const chart = (given.parentElement.chart ??= create(given.parentElement));
  chart.given = given;
  chart.plot.style.height = `${given.data.height}px`;
  chart.draw();
  return () => setTimeout(chart.remove);
}
