// @ts-nocheck
// What depends on true distance or on the globe: outlines, balls and the scale bar.

const RADIANS = Math.PI / 180;
const COARSE_WORLD = 2.5; // degrees of view below which the bundled coastline would put towns in the sea

// The map repeats every 360 degrees: the shifts of those copies of left..right that are in view.
function copiesInView(globe, camera, left, right) {
  const turn = 360 * globe.squeeze;
  return [-turn, 0, turn].filter((shift) => camera.x(right + shift) > 0 && camera.x(left + shift) < camera.width);
}

function traceRings(pen, rings, globe, camera) {
  const { east, north, squeeze } = globe;
  pen.beginPath();
  for (const shift of copiesInView(globe, camera, (-180 - east) * squeeze, (180 - east) * squeeze)) {
    for (let i = 0, fresh = true; i < rings.length; i += 2) {
      const ended = Number.isNaN(rings[i]);
      const px = camera.x((rings[i] - east) * squeeze + shift),
        py = camera.y(rings[i + 1] - north);
      if (!ended) fresh ? pen.moveTo(px, py) : pen.lineTo(px, py);
      fresh = ended;
    }
  }
}

function drawOutlines(pen, scene, camera) {
  const { world, outline } = scene.arrays;
  pen.fillStyle = pen.strokeStyle = scene.colours.muted;
  pen.lineJoin = "round";
  if (world && camera.height / camera.zoom > COARSE_WORLD) {
    traceRings(pen, world, scene.globe, camera);
    pen.globalAlpha = 0.11;
    pen.fill("evenodd");
    pen.globalAlpha = 0.45;
    pen.stroke();
  }
  if (outline) {
    traceRings(pen, outline, scene.globe, camera);
    pen.globalAlpha = 0.8;
    pen.stroke();
  }
}

// The path around everything within `radius` of a site, by the scene's own metric.
function traceBall(pen, scene, camera, site, radius) {
  const reach = radius / scene.ruler.perUnit,
    px = camera.x(site.x),
    py = camera.y(site.y);
  const pixels = reach * camera.zoom;
  pen.beginPath();
  if (scene.globe) {
    traceCap(pen, scene.globe, camera, site, reach);
  } else if (scene.ruler.metric === "manhattan") {
    for (const [dx, dy] of [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ])
      pen.lineTo(px + dx * pixels, py + dy * pixels);
    pen.closePath();
  } else {
    pen.arc(px, py, pixels, 0, 2 * Math.PI);
  }
}

// At each latitude a great-circle ball spans the longitudes that the haversine formula allows: all of them
// where it covers a pole.
function traceCap(pen, globe, camera, site, degrees) {
  const haversine = (angle) => Math.sin((angle * RADIANS) / 2) ** 2;
  const latitude = site.y + globe.north,
    steps = 72;
  const south = Math.max(latitude - degrees, -90),
    north = Math.min(latitude + degrees, 90);
  const edge = Array.from({ length: steps + 1 }, (_, step) => {
    const at = south + ((north - south) * (1 - Math.cos((Math.PI * step) / steps))) / 2;
    const room = haversine(Math.min(degrees, 180)) - haversine(at - latitude);
    const share = clamp(room / (Math.cos(at * RADIANS) * Math.cos(latitude * RADIANS)), 0, 1);
    return [((2 * Math.asin(Math.sqrt(share))) / RADIANS) * globe.squeeze, at - globe.north];
  });
  const widest = Math.max(...edge.map(([half]) => half));
  for (const shift of copiesInView(globe, camera, site.x - widest, site.x + widest)) {
    pen.moveTo(camera.x(site.x + shift + edge[0][0]), camera.y(edge[0][1]));
    for (const [half, y] of edge) pen.lineTo(camera.x(site.x + shift + half), camera.y(y));
    for (const [half, y] of edge.toReversed()) pen.lineTo(camera.x(site.x + shift - half), camera.y(y));
    pen.closePath();
  }
}

function drawBalls(pen, scene, camera, moment, theme) {
  if (!scene.ruler || !moment.radius) return;
  const waiting = scene.sites.filter((site) => site.kind === "new" && site.from > moment.index);
  const faint = waiting.length ? (scene.arrays.faint ?? []) : [];
  pen.lineWidth = 1;
  pen.strokeStyle = scene.colours.muted;
  pen.globalAlpha = moment.index ? 0.25 : 0.5;
  for (let i = 0; i < faint.length; i += 2) {
    traceBall(pen, scene, camera, { x: faint[i], y: faint[i + 1] }, moment.radius);
    pen.stroke();
  }
  Object.assign(pen, { globalAlpha: 0.9, lineWidth: 1.5, strokeStyle: theme.ink });
  pen.setLineDash([4, 4]);
  for (const site of waiting.slice(0, 1)) {
    traceBall(pen, scene, camera, site, moment.radius);
    pen.stroke();
  }
  pen.setLineDash([]);
  const fading = scene.beats[moment.index + 1].radius === undefined ? 1 - moment.part : 1;
  for (const site of moment.sites) {
    pen.fillStyle = pen.strokeStyle = colourOf(scene, site.slot);
    traceBall(pen, scene, camera, site, moment.radius);
    if (moment.radius * camera.zoom < (scene.ruler.perUnit * camera.height) / 3) {
      // large ones would hide the map
      pen.globalAlpha = 0.08 * fading;
      pen.fill();
    }
    pen.globalAlpha = 0.85 * fading;
    pen.stroke();
  }
}

function drawScale(pen, scene, camera, theme) {
  if (!scene.ruler) return;
  let perPixel = scene.ruler.perUnit / camera.zoom,
    where = "";
  if (scene.globe) {
    const latitude = clamp(camera.centerY + scene.globe.north, -85, 85);
    perPixel *= Math.cos(latitude * RADIANS) / scene.globe.squeeze;
    if (camera.height / camera.zoom > 12) where = ` at ${Math.abs(latitude).toFixed(0)}°${latitude < 0 ? "S" : "N"}`;
  }
  const power = 10 ** Math.floor(Math.log10(110 * perPixel));
  const length = power * ([5, 2].find((times) => times * power <= 110 * perPixel) ?? 1);
  const left = 12,
    base = camera.height - 10;
  pen.globalAlpha = 0.75;
  pen.strokeStyle = theme.ink;
  pen.lineWidth = 1;
  pen.stroke(new Path2D(`M${left + 0.5} ${base - 4}v4.5h${length / perPixel}v-4.5`));
  drawLabel(pen, theme, `${short(length)} ${scene.ruler.unit}${where}`, left + 4, base - 10, { size: 12 });
}

function drawLabel(pen, theme, text, x, y, { size = 13, weight = 400, colour = theme.ink, align = "left" } = {}) {
  pen.font = `${weight} ${size * theme.scale}px ${theme.font}`;
  Object.assign(pen, { textAlign: align, textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
  Object.assign(pen, { strokeStyle: theme.paper, fillStyle: colour });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
