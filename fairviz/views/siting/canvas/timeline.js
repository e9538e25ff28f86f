// @ts-nocheck
// The clock. It runs evenly from beat to beat, while the time drawn slows down around each beat.

const SECONDS_A_BEAT = 2.8;
const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

class Timeline {
  clock = 0;
  last = 0;
  speed = 1;
  playing = false;
  loop = false;

  constructor(changed, rested) {
    Object.assign(this, { changed, rested });
  }

  get beat() {
    return Math.min(Math.floor(this.clock), this.last);
  }

  get time() {
    return calm() || this.beat === this.last ? this.beat : this.beat + ease(this.clock - this.beat) * 0.999999;
  }

  play() {
    if (this.clock >= this.last) this.clock = 0;
    this.playing = this.last > 0;
    this.lastFrame = null;
    this.changed();
  }

  toggle() {
    this.playing ? this.rest(this.clock) : this.play();
  }

  seek(clock) {
    this.playing = false;
    this.clock = clamp(clock, 0, this.last);
    this.changed();
  }

  rest(clock) {
    this.seek(clock);
    this.rested(this.clock);
  }

  step(direction) {
    this.rest(direction > 0 ? Math.floor(this.clock) + 1 : Math.ceil(this.clock) - 1);
  }

  advance(now) {
    this.clock += (Math.min(now - (this.lastFrame ?? now), 250) / 1000 / SECONDS_A_BEAT) * this.speed;
    this.lastFrame = now;
    if (this.loop)
      this.clock %= this.last + 2; // the end stays for two beats
    else if (this.clock >= this.last) this.rest(this.last);
  }
}
