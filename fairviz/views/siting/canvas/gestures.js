// Pointer and keyboard: pan, zoom, hover and playback. The editor is asked first.

function watchPointer(/** @type {Player} */ player) {
  const { canvas, camera } = player.picture,
    { editor } = player;
  /** @type {Map<number, {x: number, y: number, travelled: number, site?: Site}>} */
  const presses = new Map(); // by pointer: the mouse, or each finger
  const spread = () => {
    const [one, other] = presses.values();
    return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, gap: Math.hypot(one.x - other.x, one.y - other.y) };
  };
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    const { offsetX: x, offsetY: y } = event;
    presses.set(event.pointerId, { x, y, travelled: 0, site: player.siteAt(x, y) });
    if (presses.size > 1) {
      editor.letGo();
      for (const press of presses.values()) Object.assign(press, { travelled: Infinity, site: null });
    }
    player.tell("");
  };
  canvas.onpointermove = ({ offsetX: x, offsetY: y, pointerId, pointerType }) => {
    const press = presses.get(pointerId);
    if (!press) {
      canvas.style.cursor = editor.cursor(player.siteAt(x, y));
      return player.tell(player.nameAt(x, y), x, y);
    }
    const [dx, dy] = [x - press.x, y - press.y],
      before = presses.size > 1 && spread();
    Object.assign(press, { x, y, travelled: press.travelled + Math.hypot(dx, dy) });
    if (before) {
      const after = spread();
      camera.pan(after.x - before.x, after.y - before.y);
      if (before.gap && after.gap) camera.zoomBy(after.gap / before.gap, after.x, after.y);
    } else if (press.travelled > 4 && !editor.drag(press.site, x, y) && pointerType === "mouse") camera.pan(dx, dy);
    player.redraw();
  };
  canvas.onpointerup = ({ offsetX: x, offsetY: y, pointerId }) => {
    const press = presses.get(pointerId);
    if (press) press.travelled > 4 ? editor.drop() : editor.click(press.site, x, y);
    presses.delete(pointerId);
    player.redraw();
  };
  canvas.onpointercancel = ({ pointerId }) => {
    presses.delete(pointerId);
    editor.letGo();
    player.redraw();
  };
  // One finger scrolls the page, unless it is on a site that it can move. Two pinch and pan the map.
  const claimTouch = (/** @type {TouchEvent} */ event) => {
    const [first, second] = presses.values();
    if (event.cancelable && (second || editor.canMove(first?.site))) event.preventDefault();
  };
  canvas.addEventListener("touchstart", claimTouch, { passive: false });
  canvas.addEventListener("touchmove", claimTouch, { passive: false });
  canvas.ondblclick = ({ offsetX: x, offsetY: y }) => {
    if (!editor.sketch) camera.zoomBy(2, x, y);
    player.redraw();
  };
  canvas.onpointerleave = () => player.tell("");
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // a pinch sets ctrlKey; the plain wheel scrolls the page
      event.preventDefault();
      camera.zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / 300), event.offsetX, event.offsetY);
      player.redraw();
    },
    { passive: false },
  );
}

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string | undefined>} */
const SHORTCUTS = { " ": "play", ArrowLeft: "back", ArrowRight: "next", "+": "in", "=": "in", "-": "out", 0: "fit" };

function watchKeys(/** @type {Player} */ player) {
  const { root, editor, timeline, picture } = player;
  const play = (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey, altKey, shiftKey }) => {
    const arrow = ARROWS[key];
    if (ctrlKey || metaKey || altKey) return false;
    if (arrow && shiftKey) picture.camera.pan(-40 * arrow[0], -40 * arrow[1]);
    else if (arrow && !timeline.last && !player.scene.options.heard?.includes("turn")) return false;
    else if (key === "Home" || key === "End") timeline.rest(key === "Home" ? 0 : timeline.last);
    else if (SHORTCUTS[key]) player.act(SHORTCUTS[key]);
    else return false;
    return true;
  };
  // A key that the map uses goes no further, or it would also turn the page of a lesson.
  const use = (/** @type {Event} */ event) => {
    event.preventDefault();
    event.stopPropagation();
    player.redraw();
  };
  const presses = (/** @type {KeyboardEvent} */ { key }, /** @type {Element} */ target) =>
    (key === " " && target.matches("button, input, summary")) || (key === "Enter" && target.matches("button"));
  root.onkeydown = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (target.matches("select") || presses(event, target)) return;
    if (editor.key(event) || play(event)) use(event);
  };
  const fromAnywhere = (/** @type {KeyboardEvent} */ event) => {
    if (!root.isConnected) return document.removeEventListener("keydown", fromAnywhere);
    if (!player.scene.options.arrows || !/^(ArrowLeft|ArrowRight| )$/.test(event.key)) return;
    const [target] = /** @type {Element[]} */ (event.composedPath());
    if (target.matches("input, select, textarea, [role=slider]") || presses(event, target)) return;
    if (play(event)) use(event);
  };
  document.addEventListener("keydown", fromAnywhere);
}
