// Turns gestures into requests to Python: move, add, remove or fix a site, or place a point.

class Editor {
  selected = /** @type {number?} */ (null); // a slot
  /** @type {{slot: number, x: number, y: number, px: number, py: number, snap: boolean, sent?: boolean}?} */
  held = null; // while a site is on the move, and until Python answers
  adding = false;
  sketch = /** @type {Sketch | undefined} */ (undefined); // the drawing as Python last gave it
  pending = /** @type {number[][]} */ ([]); // points clicked since, which Python has not yet answered for

  constructor(/** @type {Player} */ player) {
    this.player = player;
  }

  get options() {
    return this.player.scene.options;
  }
  get site() {
    return this.player.scene.sites.find((site) => site.slot === this.selected);
  }

  load(/** @type {boolean} */ isNew) {
    if (isNew || !this.options.edit) this.held = null;
    if (!this.options.edit || !this.site) this.selected = null;
    const [before, now] = [this.sketch, this.options.sketch],
      taken = before && now ? now.points.length - before.points.length : 0;
    if (taken > 0) this.pending.splice(0, taken);
    else if (now?.revision !== before?.revision) this.pending = [];
    this.sketch = now;
  }

  request(/** @type {string} */ action, details = {}) {
    this.player.send("edit", { action, slot: this.selected, ...details });
    this.adding = false;
  }

  cursor(/** @type {Site=} */ site) {
    if (this.adding || this.sketch) return "crosshair";
    return site && this.options.edit ? (site.kind === "fixed" ? "pointer" : "grab") : "default";
  }

  // The place under a pixel. It snaps to separate candidates, and to the star or one of few points if close.
  placeAt(/** @type {number} */ px, /** @type {number} */ py) {
    const { arrays, count } = this.player.scene,
      { camera } = this.player.picture,
      { star } = this.player.moment.beat;
    const magnets = [
      { flat: star ? [star.x, star.y] : [], reach: 12 },
      { flat: arrays.candidates ?? [], reach: Infinity },
      { flat: count <= 500 ? arrays.xy : [], reach: 5 },
    ];
    for (const { flat, reach } of magnets) {
      const row = camera.nearest(flat, 2, px, py, reach);
      if (row >= 0) return { x: flat[2 * row], y: flat[2 * row + 1], snap: true };
    }
    return { ...camera.inScene(px, py), snap: false };
  }

  canMove(/** @type {Site=} */ site) {
    return Boolean(site && this.options.edit && site.kind !== "fixed");
  }

  drag(/** @type {Site | undefined} */ site, /** @type {number} */ px, /** @type {number} */ py) {
    if (!site || !this.options.edit) return false;
    this.selected = site.slot;
    if (this.canMove(site)) this.held = { slot: site.slot, px, py, ...this.placeAt(px, py) };
    return true;
  }

  drop() {
    if (this.held && !this.held.sent) this.request("move", this.held);
    if (this.held) this.held.sent = true;
  }

  letGo() {
    if (!this.held?.sent) this.held = null;
  }

  click(/** @type {Site | undefined} */ site, /** @type {number} */ px, /** @type {number} */ py) {
    if (this.sketch) {
      const { x, y } = this.player.picture.camera.inScene(px, py);
      this.pending.push([x, y]);
      // The whole list goes every time, so that quick clicks cannot overtake each other.
      this.player.send("sketch", { points: [...this.sketch.points, ...this.pending] });
    } else if (this.adding) {
      this.request("add", this.placeAt(px, py));
    } else if (this.options.edit) {
      this.selected = site?.slot ?? null;
    }
  }

  act(/** @type {string} */ action) {
    this.adding = action === "add" && !this.adding;
    if (action === "add") return;
    this.request(action);
    this.pending = [];
    if (action !== "fix") this.selected = null;
  }

  allows(/** @type {string} */ action) {
    const { edit } = this.options,
      { site, sketch } = this,
      waiting = this.pending.length > 0;
    if (sketch)
      return {
        undo: sketch.undo || waiting,
        redo: sketch.redo && !waiting,
        reset: sketch.points.length > 0 || waiting,
      }[action];
    if (!edit) return false;
    return {
      add: true,
      remove: site && site.kind !== "fixed" && this.player.scene.sites.length > 1,
      fix: site?.candidate && !edit.existing.includes(site.slot),
      undo: edit.undo,
      redo: edit.redo,
      reset: edit.changed,
    }[action];
  }

  // N selects the next site, arrows carry it, Enter sets it down, and Delete removes it.
  key(/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey, shiftKey }) {
    if (!this.options.edit && !this.sketch) return false;
    const action =
      ctrlKey || metaKey
        ? { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()]
        : { Delete: "remove", Backspace: "remove" }[key];
    const { camera } = this.player.picture,
      { site } = this;
    if (action) this.allows(action) && this.act(action);
    else if (this.sketch || ctrlKey || metaKey) return false;
    else if (key === "n")
      [this.selected, this.held] = [((this.selected ?? -1) + 1) % this.player.scene.sites.length, null];
    else if (key === "Escape") [this.selected, this.held, this.adding] = [null, null, false];
    else if (key === "Enter") this.adding ? this.click(undefined, camera.width / 2, camera.height / 2) : this.drop();
    else if (ARROWS[key] && site) {
      const { px, py } = this.held ?? { px: camera.x(site.x), py: camera.y(site.y) };
      this.drag(site, px + 10 * ARROWS[key][0], py + 10 * ARROWS[key][1]);
    } else return false;
    return true;
  }

  get hint() {
    if (this.sketch) return "Click to place a person.";
    if (this.adding) return "Click where the new site should go.";
    if (!this.site) return "Drag a site to move it. Click one to remove or fix it.";
    const name = `Site ${this.site.slot + 1}${this.site.name && ` (${this.site.name})`}`;
    return this.site.kind === "fixed" ? `${name} is fixed, so it stays.` : `${name} is selected.`;
  }

  drawPending(/** @type {CanvasRenderingContext2D} */ pen, /** @type {Camera} */ camera) {
    Object.assign(pen, { globalAlpha: 0.6, fillStyle: this.player.scene.colours.muted });
    for (const [x, y] of this.pending) {
      pen.beginPath();
      pen.arc(camera.x(x), camera.y(y), 5.5, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}
