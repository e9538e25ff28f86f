// @ts-nocheck
// Reads a scene (see scene.py), and says what it shows at one moment.

const ARRAY_TYPES = { float32: Float32Array, uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array };

function unpack(bytes) {
  const buffer = bytes.slice().buffer; // the bytes may arrive at any offset
  const length = new DataView(buffer).getUint32(0, true);
  const scene = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  for (const [name, [type, offset, size]] of Object.entries(scene.arrays)) {
    scene.arrays[name] = new ARRAY_TYPES[type](buffer, 4 + length + offset, size);
  }
  scene.count = scene.arrays.xy.length / 2;
  scene.last = scene.beats.length - 1;
  return scene;
}

function momentOf(scene, time) {
  const index = Math.floor(time),
    part = time - index;
  const beat = scene.beats[index],
    next = scene.beats[index + 1];
  const growing = beat.radius !== undefined;
  return {
    index,
    part,
    beat,
    radius: growing ? beat.radius + part * ((next?.radius ?? beat.radius) - beat.radius) : null,
    codes: scene.arrays[growing ? scene.capture.codes : beat.codes],
    tick: growing ? time * scene.capture.ticks : Infinity,
    sites: scene.sites.filter((site) => site.from <= index && index < (site.until ?? Infinity)),
  };
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const ease = (part) => part * part * (3 - 2 * part);
const short = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const colourOf = (scene, slot) => scene.colours.sites[slot % scene.colours.sites.length];
