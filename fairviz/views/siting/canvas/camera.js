// @ts-nocheck
// Between the scene's coordinates (y up) and the canvas's CSS pixels (y down).

const MARGIN = 30;

class Camera {
  width = 1;
  height = 1;
  centerX = 0;
  centerY = 0;
  zoom = 1;
  moved = false; // by the user, whose view then outlasts a change of plan
  version = 0; // rises with every change, so that layers know when to redraw

  x(x) {
    return (x - this.centerX) * this.zoom + this.width / 2;
  }
  y(y) {
    return (this.centerY - y) * this.zoom + this.height / 2;
  }

  inScene(px, py) {
    return {
      x: this.centerX + (px - this.width / 2) / this.zoom,
      y: this.centerY - (py - this.height / 2) / this.zoom,
    };
  }

  zoomFor([left, bottom, right, top]) {
    const zoom = Math.min(
      Math.max(this.width - 2 * MARGIN, 1) / (right - left),
      Math.max(this.height - 2 * MARGIN, 1) / (top - bottom),
    );
    return Number.isFinite(zoom) ? zoom : this.height;
  }

  fit(bounds) {
    const [left, bottom, right, top] = bounds,
      view = [this.width, this.height, ...bounds].join();
    if (view === this.view && !this.moved) return;
    Object.assign(this, { view, moved: false, centerX: (left + right) / 2, centerY: (bottom + top) / 2 });
    this.zoom = this.fitted = this.zoomFor(bounds);
    this.version++;
  }

  pan(dx, dy) {
    this.centerX -= dx / this.zoom;
    this.centerY += dy / this.zoom;
    this.moved = true;
    this.version++;
  }

  zoomBy(factor, px = this.width / 2, py = this.height / 2) {
    const held = this.inScene(px, py);
    this.zoom = clamp(this.zoom * factor, this.fitted / 200, this.fitted * 20000);
    this.pan(px - this.x(held.x), py - this.y(held.y));
  }

  // The position in `flat`, which has `stride` numbers an item, nearest to a pixel; -1 if none is within reach.
  nearest(flat, stride, px, py, reach = Infinity) {
    let best = -1;
    for (let i = 0; i < flat.length; i += stride) {
      const away = Math.hypot(this.x(flat[i]) - px, this.y(flat[i + 1]) - py);
      if (away <= reach) [best, reach] = [i / stride, away];
    }
    return best;
  }
}

// What the camera frames until the user takes it: everything, or close in while the story stays in a small part.
function framing(scene, camera, moment) {
  const actors = scene.sites.filter((site) => site.kind === "new");
  if (!scene.last || !actors.length || scene.options.sketch || !scene.ruler) return scene.bounds;
  const last = Math.max(...actors.map((site) => site.from));
  const xs = actors.map((site) => site.x),
    ys = actors.map((site) => site.y);
  const box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  const ball = scene.capture ? (1.5 * scene.beats[last].radius) / scene.ruler.perUnit : 0;
  const room = ball || 0.25 * Math.max(box[2] - box[0], box[3] - box[1]);
  const close = box.map((edge, side) => edge + (side < 2 ? -room : room));
  if (!room || camera.zoomFor(close) < 1.7 * camera.zoomFor(scene.bounds)) return scene.bounds;
  const time = moment.index + moment.part,
    nearness = ease(clamp(Math.min(2 * time, 2 * (last - time) + 1), 0, 1));
  return scene.bounds.map((edge, side) => edge + nearness * (close[side] - edge));
}
