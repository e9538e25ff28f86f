// @ts-nocheck
// A close-up in an empty corner, for when the final complaint is too small to see on the whole map.

const LENS_SIZE = 180;
const LEGIBLE = 40; // pixels from the star to the people and the site around it

class Lens {
  camera = Object.assign(new Camera(), { width: LENS_SIZE, height: LENS_SIZE });

  constructor(scene) {
    const { star, codes } = scene.beats[scene.last],
      { xy } = scene.arrays,
      members = [];
    this.scene = scene;
    if (!star || scene.options.sketch || scene.count < 200) return;
    const away = (x, y) => Math.hypot(x - star.x, y - star.y),
      stride = Math.ceil(scene.count / 5000);
    for (let i = 0; i < scene.count; i += stride)
      if (scene.arrays[codes][i] % 2) members.push(away(xy[2 * i], xy[2 * i + 1]));
    const typical = members.sort((one, other) => one - other)[Math.floor(0.6 * members.length)] ?? 0;
    const site = Math.min(...momentOf(scene, scene.last).sites.map(({ x, y }) => away(x, y)));
    this.reach = Math.max(1.6 * typical, Math.min(site, 4 * typical));
    this.camera.fit([star.x - this.reach, star.y - this.reach, star.x + this.reach, star.y + this.reach]);
    this.people = new People(scene);
  }

  // The corner that hides the fewest people and no site; null if each hides too much, or none is needed.
  corner(main, moment) {
    if (!(this.reach > 0 && this.reach * main.zoom < LEGIBLE) || moment.index < this.scene.last || main.moved)
      return null;
    const { xy } = this.scene.arrays,
      stride = 2 * Math.ceil(this.scene.count / 2000);
    const right = main.width - LENS_SIZE - 42,
      low = main.height - LENS_SIZE - 32;
    const corners = [
      [8, 8],
      [right, low],
      [8, low],
      [right, 8],
    ].map(([left, top]) => {
      const hides = (x, y) =>
        Math.max(Math.abs(main.x(x) - left - LENS_SIZE / 2), Math.abs(main.y(y) - top - LENS_SIZE / 2)) <
        LENS_SIZE / 2 + 8;
      let hidden = [...moment.sites, moment.beat.star].some(({ x, y }) => hides(x, y)) ? 1 : 0;
      for (let i = 0; i < xy.length; i += stride) hidden += (hides(xy[i], xy[i + 1]) * stride) / xy.length;
      return { left, top, hidden };
    });
    const best = corners.reduce((one, other) => (other.hidden < one.hidden ? other : one));
    return best.hidden < 0.005 ? best : null;
  }

  draw(pen, main, corner, moment, theme, editor) {
    const { scene, camera } = this;
    const side = (LENS_SIZE * main.zoom) / camera.zoom,
      frame = new Path2D(`M0.5 0.5h${LENS_SIZE}v${LENS_SIZE}h${-LENS_SIZE}z`);
    Object.assign(pen, { globalAlpha: 0.8, strokeStyle: scene.colours.muted, lineWidth: 1 });
    pen.strokeRect(main.x(camera.centerX) - side / 2, main.y(camera.centerY) - side / 2, side, side);
    pen.save();
    pen.translate(corner.left, corner.top);
    Object.assign(pen, { globalAlpha: 1, fillStyle: theme.paper });
    pen.fill(frame);
    pen.stroke(frame);
    pen.clip(frame);
    this.people.draw(pen, camera, moment, theme);
    this.people.drawLines(pen, camera, moment, theme);
    drawSites(pen, scene, camera, moment, theme, editor);
    drawStar(pen, scene, camera, moment, theme);
    drawLabel(pen, theme, "Close-up", 7, 12, { size: 12 });
    pen.restore();
  }
}
