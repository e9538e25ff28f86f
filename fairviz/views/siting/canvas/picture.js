// @ts-nocheck
// The canvas: one frame from back to front, and the frame saved as an image.

class Picture {
  camera = new Camera();
  land = document.createElement("canvas");

  constructor(/** @type {HTMLCanvasElement} */ canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
  }

  load(scene) {
    const ground = (each) => each && [each.count, ...each.arrays.xy.subarray(0, 4)].join();
    const sameGround = ground(this.scene) === ground(scene) || scene.options.sketch;
    this.scene = scene;
    this.people = new People(scene);
    this.lens = new Lens(scene);
    this.landVersion = null;
    if (!sameGround) this.camera.fit(scene.bounds);
  }

  resize() {
    const { canvas, camera } = this;
    camera.width = Math.max(canvas.clientWidth, 8);
    camera.height = Math.max(canvas.clientHeight, 8);
    for (const each of [canvas, this.land]) {
      each.width = Math.round(camera.width * devicePixelRatio);
      each.height = Math.round(camera.height * devicePixelRatio);
    }
    camera.version++;
  }

  draw(moment, theme, editor) {
    const { pen, scene, camera, canvas } = this,
      ratio = canvas.width / camera.width;
    if (!camera.moved) camera.fit(framing(scene, camera, moment));
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.globalAlpha = 1;
    if (scene.globe) pen.drawImage(this.drawnLand(ratio), 0, 0);
    pen.scale(ratio, ratio);
    this.people.draw(pen, camera, moment, theme);
    this.people.drawLines(pen, camera, moment, theme);
    drawBalls(pen, scene, camera, moment, theme);
    drawHeat(pen, scene, camera, theme);
    drawCandidates(pen, scene, camera, theme);
    drawSites(pen, scene, camera, moment, theme, editor);
    drawStar(pen, scene, camera, moment, theme);
    const corner = !editor.held && !editor.adding && this.lens.corner(camera, moment);
    labelStar(pen, scene, camera, moment, theme, corner);
    if (corner) this.lens.draw(pen, camera, corner, moment, theme, editor);
    editor.drawPending(pen, camera);
    drawScale(pen, scene, camera, theme);
    if (moment.radius !== null) {
      pen.globalAlpha = 0.85;
      drawLabel(pen, theme, `Reach: ${short(moment.radius)} ${scene.capture.unit}`, 12, 18, { weight: 600 });
    }
  }

  drawnLand(ratio) {
    if (this.landVersion !== this.camera.version) {
      const pen = this.land.getContext("2d");
      pen.reset();
      pen.scale(ratio, ratio);
      drawOutlines(pen, this.scene, this.camera);
      this.landVersion = this.camera.version;
    }
    return this.land;
  }

  // A PNG of the frame, with its caption beneath.
  save(caption, theme) {
    const image = document.createElement("canvas"),
      pen = image.getContext("2d");
    const { width, height } = this.camera,
      ratio = this.canvas.width / width,
      font = `14px ${theme.font}`;
    const lines = [""];
    pen.font = font;
    for (const word of caption.split(" ")) {
      if (pen.measureText(lines.at(-1) + word).width > width - 24) lines.push("");
      lines[lines.length - 1] += `${word} `;
    }
    Object.assign(image, { width: this.canvas.width, height: (height + 20 * lines.length + 16) * ratio });
    pen.fillStyle = theme.paper;
    pen.fillRect(0, 0, image.width, image.height);
    pen.drawImage(this.canvas, 0, 0);
    pen.scale(ratio, ratio);
    Object.assign(pen, { font, fillStyle: theme.ink });
    for (const [row, line] of lines.entries()) pen.fillText(line, 12, height + 20 * (row + 1));
    Object.assign(document.createElement("a"), { href: image.toDataURL(), download: "map.png" }).click();
  }
}
