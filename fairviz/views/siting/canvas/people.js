// @ts-nocheck
// Draws the people: discs while they are few or heavy, pixels written directly when many, or grid cells.

const MOST_DISCS = 3000;
const DISC_AREA = 18000; // square pixels that weighted discs may cover together
const MOST_LINES = 260;

// A colour and an opacity for each code.
function paletteOf(scene, moment, theme) {
  const { muted, harm } = scene.colours,
    star = moment.beat.star;
  const slots = scene.sites.reduce((most, site) => Math.max(most, site.slot + 1), 0);
  return Array.from({ length: 2 * slots + 2 }, (_, code) => {
    if (star && code % 2) return [star.blocks ? harm : theme.ink, 0.9];
    if (code < 2) return [muted, scene.arrays.heat ? 0.25 : 0.6];
    const colour = colourOf(scene, (code >> 1) - 1);
    return star?.blocks ? [mixed(colour, muted, 0.72), 0.5] : [colour, star ? 0.62 : 0.85];
  });
}

class People {
  layer = document.createElement("canvas");

  constructor(scene) {
    this.scene = scene;
    const { count } = scene,
      { size } = scene.arrays;
    const plain = count <= 40 ? 5.5 : count <= 400 ? 3.4 : 1.9;
    const area = size?.reduce((sum, each) => sum + Math.PI * (each / 255) ** 2, 0);
    const largest = Math.min(22, Math.sqrt((count <= MOST_DISCS ? DISC_AREA : 3 * DISC_AREA) / area));
    this.radius = size ? (i) => Math.max((largest * size[i]) / 255, count <= MOST_DISCS ? 1.5 : 0) : () => plain;
    this.discs = count <= MOST_DISCS ? count : 0;
    while (size && this.discs < Math.min(count, MOST_DISCS) && this.radius(this.discs) > 1.4) this.discs++;
  }

  draw(pen, camera, moment, theme) {
    const { xy, side, size, captured } = this.scene.arrays,
      { codes, tick } = moment;
    const palette = paletteOf(this.scene, moment, theme);
    const codeOf = (i) => (!codes || (captured && captured[i] > tick) ? 0 : codes[i]);
    const dip = (i, strength) => {
      const [colour, opacity] = palette[codeOf(i)];
      if (colour !== held) pen.fillStyle = held = colour;
      pen.globalAlpha = opacity * strength;
    };
    let held;
    if (side) {
      for (let i = this.scene.count - 1; i >= 0; i--) {
        // the large cells lie beneath
        const width = side[i] * camera.zoom,
          gap = width > 5 ? 0.5 : 0;
        dip(i, 0.3 + size[i] / 365);
        pen.fillRect(camera.x(xy[2 * i]) - width / 2, camera.y(xy[2 * i + 1]) - width / 2, width - gap, width - gap);
      }
      return;
    }
    if (this.discs < this.scene.count) this.drawPixels(pen, camera, moment, palette);
    for (const complains of [0, 1]) {
      for (let i = 0; i < this.discs; i++) {
        if (codeOf(i) % 2 !== complains) continue;
        dip(i, size ? 0.8 : 1);
        pen.beginPath();
        pen.arc(camera.x(xy[2 * i]), camera.y(xy[2 * i + 1]), this.radius(i), 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  // Where each point falls in the layer. This changes with the camera, not with time.
  place(camera) {
    const { xy } = this.scene.arrays,
      { width, height } = camera;
    const { shown = new Uint32Array(this.scene.count), offsets = new Uint32Array(this.scene.count) } =
      this.placed ?? {};
    let seen = 0;
    for (let i = this.discs; i < this.scene.count; i++) {
      const x = camera.x(xy[2 * i]),
        y = camera.y(xy[2 * i + 1]);
      if (x >= 0 && y >= 0 && x < width - 3 && y < height - 3) {
        shown[seen] = i;
        offsets[seen++] = (y | 0) * width + (x | 0);
      }
    }
    let image = this.placed?.image;
    if (image?.width !== width || image.height !== height) image = new ImageData(width, height);
    if (image !== this.placed?.image) Object.assign(this.layer, { width, height });
    const dot = seen > 60000 ? 1 : seen > 4000 ? 2 : 3;
    this.placed = { version: camera.version, shown, offsets, seen, dot, image };
  }

  drawPixels(pen, camera, { codes, tick }, palette) {
    if (this.placed?.version !== camera.version) this.place(camera);
    const { shown, offsets, seen, dot, image } = this.placed,
      { captured } = this.scene.arrays;
    const pixels = new Uint32Array(image.data.buffer).fill(0),
      inks = this.inks(palette, clamp(40000 / (seen * dot * dot), 0.3, 0.9)),
      { width } = image;
    for (let j = 0; j < seen; j++) {
      const i = shown[j],
        ink = inks[!codes || (captured && captured[i] > tick) ? 0 : codes[i]];
      for (let row = 0; row < dot; row++) {
        for (let at = offsets[j] + row * width, end = at + dot; at < end; at++) {
          const opacity = Math.min((pixels[at] >>> 24) + (ink >>> 24), 255); // it adds up, so that crowds show
          pixels[at] = (ink & 0xffffff) | (opacity << 24);
        }
      }
    }
    this.layer.getContext("2d").putImageData(image, 0, 0);
    Object.assign(pen, { globalAlpha: 1, imageSmoothingEnabled: false });
    pen.drawImage(this.layer, 0, 0);
  }

  inks(palette, strength) {
    const bytes = palette.flatMap(([colour, opacity]) => [...channels(colour), 255 * opacity * strength]);
    return new Uint32Array(Uint8ClampedArray.from(bytes).buffer);
  }

  // From the people who complain to the sites that they have now.
  drawLines(pen, camera, moment, theme) {
    const { star } = moment.beat,
      { codes } = moment,
      { xy } = this.scene.arrays;
    if (!star) return;
    if (this.members?.codes !== codes) {
      const all = [];
      for (let i = 0; i < codes.length; i++) if (codes[i] % 2 && codes[i] > 1) all.push(i);
      const stride = Math.ceil(all.length / MOST_LINES);
      this.members = { codes, few: all.filter((_, position) => position % stride === 0) };
    }
    const bySlot = new Map(moment.sites.map((site) => [site.slot, site])),
      { few } = this.members;
    pen.strokeStyle = star.blocks ? this.scene.colours.harm : theme.ink;
    pen.globalAlpha = clamp(2 / Math.sqrt(few.length), 0.1, 0.7) * (star.blocks ? 1 : 0.45);
    pen.lineWidth = 1;
    for (const i of few) {
      const site = bySlot.get((codes[i] >> 1) - 1);
      const apart = site.x - xy[2 * i],
        turn = 360 * this.scene.globe?.squeeze;
      const x = Math.abs(apart) > turn / 2 ? site.x - Math.sign(apart) * turn : site.x; // the short way round
      pen.beginPath();
      pen.moveTo(camera.x(xy[2 * i]), camera.y(xy[2 * i + 1]));
      pen.lineTo(camera.x(x), camera.y(site.y));
      pen.stroke();
    }
  }
}

// Of "#rrggbb" or "rgb(r, g, b)".
function channels(colour) {
  if (colour[0] === "#") return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return colour
    .match(/[\d.]+/g)
    .slice(0, 3)
    .map(Number);
}

function mixed(colour, other, share) {
  const theirs = channels(other);
  return `rgb(${channels(colour).map((value, at) => Math.round(value + share * (theirs[at] - value)))})`;
}
