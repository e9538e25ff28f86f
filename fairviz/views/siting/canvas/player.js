// @ts-nocheck
// The player's elements, and what ties picture, clock and editor together. Users' text is only ever set as text.

const icon = (path) => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;
const iconButton = (action, label, path) =>
  `<button data-act="${action}" aria-label="${label}" title="${label}">${icon(path)}</button>`;
const PLAY = "M4 2.5v11l9.5-5.5z",
  PAUSE = "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z";
const MARKUP = `
<div class="stage">
  <canvas tabindex="0" role="img"></canvas>
  <div class="view">
    ${iconButton("in", "Zoom in (or double-click, or Ctrl and scroll)", "M7 3h2v4h4v2H9v4H7V9H3V7h4z")}
    ${iconButton("out", "Zoom out", "M3 7h10v2H3z")}
    ${iconButton("fit", "Show everything", "M2 2h5v2H4v3H2zM14 14H9v-2h3V9h2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2z")}
    ${iconButton("save", "Save the map as an image", "M7 2h2v5h3l-4 4-4-4h3zM3 12h10v2H3z")}
  </div>
  <div class="key"></div>
  <div class="keys"></div>
  <div class="tip" hidden></div>
</div>
<div class="transport">
  <button data-act="play" class="main">${icon(PLAY)}<span></span></button>
  ${iconButton("back", "Previous step", "M3 3h2v10H3zM13 3v10L6 8z")}
  ${iconButton("next", "Next step", "M11 3h2v10h-2zM3 3v10l7-5z")}
  <input type="range" min="0" step="any" aria-label="Position in the story">
  <span class="count"></span>
  <select aria-label="Speed">${[0.5, 1, 2, 4, 8]
    .map((speed) => `<option value="${speed}" ${speed === 1 ? "selected" : ""}>${speed}×</option>`)
    .join("")}</select>
</div>
<div class="tools">
  <button data-edit="add">Add a site</button><button data-edit="remove">Remove</button>
  <button data-edit="fix">Fix</button><button data-edit="undo">Undo</button><button data-edit="redo">Redo</button>
  <button data-edit="reset">Start over</button><span class="hint"></span>
</div>
<p class="caption" aria-live="polite"></p>
<p class="note"></p>`;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

class Player {
  /** @type {Scene} */ scene;
  /** @type {Moment} */ moment;
  /** @type {(name: string, value: object) => void} */ send;
  root = document.createElement("div");

  constructor(parent) {
    const root = parent.appendChild(this.root);
    root.className = "fv-player";
    root.innerHTML = MARKUP;
    root.player = this;
    this.$ = (selector) => root.querySelector(selector);
    this.picture = new Picture(this.$("canvas"));
    this.editor = new Editor(this);
    this.timeline = new Timeline(
      () => this.redraw(),
      (clock) => this.send("step", { clock }),
    );
    root.onclick = ({ target }) => {
      const { act, edit } = target.closest("button")?.dataset ?? {};
      if (act) this.act(act);
      if (edit) this.editor.act(edit);
      if (edit) this.picture.canvas.focus({ preventScroll: true });
      this.redraw();
    };
    this.$("input").oninput = ({ target }) => this.timeline.seek(target.valueAsNumber);
    this.$("input").onchange = ({ target }) => this.timeline.rest(target.valueAsNumber);
    this.$("select").onchange = ({ target }) => (this.timeline.speed = Number(target.value));
    root.ontransitionend = ({ target }) => target === root && this.readTheme(); // the style sheet's cue
    new ResizeObserver(() => {
      this.picture.resize();
      this.readTheme();
      this.draw();
    }).observe(this.picture.canvas);
    watchPointer(this);
    watchKeys(this);
  }

  load(scene) {
    const { options } = scene,
      { timeline } = this,
      isNew = scene.id !== this.scene?.id;
    const answered = isNew || options.edit?.revision !== this.scene.options.edit?.revision;
    this.scene = scene;
    this.picture.load(scene);
    this.editor.load(answered);
    Object.assign(timeline, { last: scene.last, loop: options.loop });
    if (isNew) timeline.seek(options.step ?? scene.last);
    if (isNew && options.autoplay && !calm()) timeline.play();
    this.root.classList.toggle("large", Boolean(options.large));
    this.picture.canvas.style.height = `${options.height}px`;
    this.$("input").max = scene.last;
    this.$(".view").hidden = options.controls === false;
    this.$(".transport").hidden = options.controls === false || !scene.last;
    this.$(".caption").classList.toggle("steady", scene.last > 0);
    this.$(".tools").hidden = !options.edit && !options.sketch;
    setText(this.$(".note"), scene.note);
    setText(
      this.$(".keys"),
      [
        scene.last && "Space plays · ← → step",
        options.edit && "N picks a site · arrows carry it · Enter sets it down · Delete",
        "+ − zoom · Shift and arrows pan",
      ]
        .filter(Boolean)
        .join(" · "),
    );
    this.showKey();
    this.readTheme();
  }

  readTheme() {
    const { color, backgroundColor, fontFamily } = getComputedStyle(this.root);
    this.theme = { ink: color, paper: backgroundColor, font: fontFamily, scale: this.scene.options.large ? 1.3 : 1 };
    this.redraw();
  }

  showKey() {
    const { sites, arrays, unserved, colours } = this.scene,
      has = (kind) => sites.some((site) => site.kind === kind);
    this.$(".key").style.cssText = `--muted: ${colours.muted}; --harm: ${colours.harm}`;
    const entries = [
      [has("new"), "new", "site"],
      [has("spare"), "spare", "spare site"],
      [has("fixed"), "fixed", "fixed site"],
      [arrays.candidates && !arrays.heat, "candidate", "possible site"],
      [unserved, "unserved", "no route"],
      [arrays.heat, "ramp", "from nobody to enough to block"],
    ];
    this.$(".key").innerHTML = entries
      .map(([shown, look, name]) => (shown ? `<span><i class="${look}"></i>${name}</span>` : ""))
      .join("");
  }

  act(action) {
    const { timeline, picture } = this,
      turn = (by) => (timeline.last ? timeline.step(by) : this.send("turn", { by }));
    ({
      play: () => timeline.toggle(),
      back: () => turn(-1),
      next: () => turn(1),
      in: () => picture.camera.zoomBy(1.6),
      out: () => picture.camera.zoomBy(1 / 1.6),
      fit: () => picture.camera.fit(this.scene.bounds),
      save: () => picture.save(`${this.moment.beat.caption} ${this.scene.note}`, this.theme),
    })[action]();
  }

  siteAt(px, py) {
    const { sites } = this.moment;
    return sites[
      this.picture.camera.nearest(
        sites.flatMap((site) => [site.x, site.y]),
        2,
        px,
        py,
        15,
      )
    ];
  }

  nameAt(px, py) {
    const { arrays, heatNames, candidateNames, names } = this.scene,
      { camera } = this.picture;
    const site = this.siteAt(px, py),
      { star } = this.moment.beat;
    if (site) return `Site ${site.slot + 1}${site.name && `: ${site.name}`}`;
    if (star && camera.nearest([star.x, star.y], 2, px, py, 13) === 0) return star.name;
    const find = (list, flat, stride) => list?.[camera.nearest(flat, stride, px, py, 9)];
    return (
      find(heatNames, arrays.heat, 3) ?? find(candidateNames, arrays.candidates, 2) ?? find(names, arrays.xy, 2) ?? ""
    );
  }

  tell(text, px, py) {
    const tip = this.$(".tip");
    tip.hidden = !text;
    setText(tip, text);
    if (text) tip.style.translate = `${clamp(px + 12, 0, this.picture.camera.width - tip.offsetWidth)}px ${py + 14}px`;
  }

  redraw() {
    this.frame ??= requestAnimationFrame((now) => {
      this.frame = null;
      if (!this.root.isConnected) return;
      if (this.timeline.playing) this.timeline.advance(now);
      this.draw();
      if (this.timeline.playing) this.redraw();
    });
  }

  draw() {
    this.moment = momentOf(this.scene, this.timeline.time);
    const { timeline, editor, scene, moment } = this;
    this.picture.draw(moment, this.theme, editor);
    this.$("input").value = timeline.clock;
    const shown = [scene.id, moment.index, timeline.playing].join();
    if (shown !== this.shown) {
      this.shown = shown;
      this.$(".caption").ariaLive = timeline.loop ? "off" : "polite";
      setText(this.$(".caption"), moment.beat.caption);
      setText(this.$(".count"), `${moment.index + 1} of ${scene.beats.length}`);
      setText(this.$(".main span"), timeline.playing ? "Pause" : "Play");
      this.$(".main path").setAttribute("d", timeline.playing ? PAUSE : PLAY);
      this.picture.canvas.ariaLabel = `Map. ${moment.beat.caption}`;
    }
    if (this.$(".tools").hidden) return;
    for (const button of this.root.querySelectorAll("[data-edit]")) {
      button.hidden = Boolean(editor.sketch) && !["undo", "redo", "reset"].includes(button.dataset.edit);
      button.disabled = !editor.allows(button.dataset.edit);
    }
    this.$("[data-edit=add]").ariaPressed = editor.adding;
    setText(this.$("[data-edit=fix]"), editor.site?.kind === "fixed" ? "Unfix" : "Fix");
    setText(this.$(".hint"), editor.hint);
  }
}

// Shows a packed scene in `parent`. `send(name, value)` takes the user's steps and edits to Python.
function mount(parent, bytes, send) {
  const player = parent.querySelector(".fv-player")?.player ?? new Player(parent);
  const scene = unpack(bytes);
  player.send = (name, value) => scene.options.heard?.includes(name) && send(name, value);
  player.load(scene);
}
