// An image of any size that zooms and pans. The server draws the part that is in view, at the screen's resolution.

/** @typedef {"image" | "labels" | "doubt" | "paint"} Layer */

/** Each layer, from the lowest, and how opaque it is. @type {[Layer, number][]} */
const LAYERS = [
  ["image", 1],
  ["labels", 0.4],
  ["doubt", 0.85],
  ["paint", 0.95],
];

class Viewer {
  canvas = element("canvas", {
    tabIndex: 0,
    role: "application",
    ariaLabel: "The image. Arrows move the brush, and paint with Shift.",
  });
  image = 0;
  size = [1, 1];
  /** CSS pixels to one of the image's, and the place in the image of the view's top left corner. */
  scale = 1;
  corner = [0, 0];
  shown = new Set(/** @type {Layer[]} */ (["image", "labels", "paint"]));
  /** @type {Map<Layer, { picture: HTMLImageElement, part: Box }>} */
  pictures = new Map();
  /** The number of each layer's latest request. @type {Map<Layer, number>} */
  requests = new Map();
  timer = 0;

  /** @param {(context: CanvasRenderingContext2D) => void} decorate draws over it, in the image's pixels */
  constructor(decorate) {
    this.decorate = decorate;
    new ResizeObserver(() => this.moved()).observe(this.canvas);
    const zoom = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), this.pointOf(event));
    };
    this.canvas.addEventListener("wheel", zoom, { passive: false });
  }

  get room() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** @param {MouseEvent} event */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top].map((at, axis) => this.corner[axis] + at / this.scale);
  }

  /** @param {number} image @param {number[]} size */
  open(image, size) {
    [this.image, this.size] = [image, size];
    this.pictures.clear();
    this.fit();
  }

  fit() {
    this.scale = Math.min(...this.room.map((length, axis) => length / this.size[axis]));
    this.corner = this.room.map((length, axis) => (this.size[axis] - length / this.scale) / 2);
    this.moved();
  }

  /** @param {number} factor @param {number[]} point stays where it is */
  zoom(factor, point) {
    const scale = Math.max(200 / Math.max(...this.size), Math.min(64, this.scale * factor));
    this.corner = this.corner.map((at, axis) => point[axis] - ((point[axis] - at) * this.scale) / scale);
    this.scale = scale;
    this.moved();
  }

  /** A part of the image stays in view. @param {number[]} step in the image's pixels */
  pan(step) {
    const margin = 40 / this.scale;
    this.corner = this.corner.map((at, axis) =>
      Math.max(margin - this.room[axis] / this.scale, Math.min(this.size[axis] - margin, at + step[axis])),
    );
    this.moved();
  }

  moved() {
    this.draw();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.fetch([...this.shown]), this.pictures.size ? 120 : 0);
  }

  /** @param {Layer} layer */
  toggle(layer) {
    if (!this.shown.delete(layer)) this.fetch([...this.shown.add(layer)].filter((own) => own === layer));
    this.pictures.delete(layer);
    this.draw();
  }

  /** @param {Layer[]} layers */
  async fetch(layers) {
    const [x, y] = this.corner.map((at) => Math.max(0, Math.floor(at)));
    const [width, height] = [x, y].map(
      (start, axis) => Math.min(this.size[axis], Math.ceil(this.corner[axis] + this.room[axis] / this.scale)) - start,
    );
    const step = Math.max(1, Math.floor(1 / this.scale / devicePixelRatio), Math.ceil(Math.max(width, height) / 4096));
    const fetchOne = async (/** @type {Layer} */ layer) => {
      const [number, image] = [(this.requests.get(layer) ?? 0) + 1, this.image];
      this.requests.set(layer, number);
      const query = Object.entries({ image, layer, x, y, width, height, step, number }).map((pair) => pair.join("="));
      const picture = await loaded(`view?${query.join("&")}`).catch(() => undefined);
      if (picture && this.requests.get(layer) === number && image === this.image)
        this.pictures.set(layer, { picture, part: [x, y, width, height] });
    };
    if (width > 0 && height > 0) await Promise.all(layers.filter((layer) => this.shown.has(layer)).map(fetchOne));
    this.draw();
  }

  draw() {
    const [width, height] = this.room.map((length) => Math.round(length * devicePixelRatio));
    const context = /** @type {CanvasRenderingContext2D} */ (
      Object.assign(this.canvas, { width, height }).getContext("2d")
    );
    context.scale(this.scale * devicePixelRatio, this.scale * devicePixelRatio);
    context.translate(-this.corner[0], -this.corner[1]);
    context.imageSmoothingEnabled = this.scale < 2;
    for (const [layer, opacity] of LAYERS) {
      const held = this.pictures.get(layer);
      context.globalAlpha = opacity;
      if (held && this.shown.has(layer)) context.drawImage(held.picture, ...held.part);
    }
    this.decorate(context);
  }
}
