// Between the scene's coordinates (y up) and the canvas's CSS pixels (y down).

const MARGIN = 30;

class Camera {
  width = 1; height = 1; centerX = 0; centerY = 0; zoom = 1;
  moved = false; // by the user, whose view then outlasts a change of plan
  version = 0; // rises with every change, so that layers know when to redraw

  x(x) { return (x - this.centerX) * this.zoom + this.width / 2; }
  y(y) { return (this.centerY - y) * this.zoom + this.height / 2; }

  inScene(px, py) {
    return {
      x: this.centerX + (px - this.width / 2) / this.zoom,
      y: this.centerY - (py - this.height / 2) / this.zoom,
    };
  }

  fit([left, bottom, right, top]) {
    const zoom = Math.min(
      Math.max(this.width - 2 * MARGIN, 1) / (right - left),
      Math.max(this.height - 2 * MARGIN, 1) / (top - bottom),
    );
    this.zoom = this.fitted = Number.isFinite(zoom) ? zoom : this.height;
    this.centerX = (left + right) / 2;
    this.centerY = (bottom + top) / 2;
    this.moved = false;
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
    this.zoom = clamp(this.zoom * factor, this.fitted / 16, this.fitted * 20000);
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
