// Paints a clip's frames on a canvas. It knows no game and no shape.

/** Cards and text are never drawn smaller than this, but scroll. */
const MIN_SCALE = 0.5;
const MAX_SCALE = 1.25;

/** Sizes a canvas in the screen's own pixels, and gives a context in a drawing's units. */
function scaledContext(canvas, [width, height], scale) {
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  return context;
}

function paint(context, drawing) {
  for (const { path, colour, text, anchor, font, align, upward } of resources[drawing]) {
    context.fillStyle = colour;
    if (text === undefined) {
      context.fill(new Path2D(path));
      continue;
    }
    context.save();
    context.font = `${font} Helvetica, Arial, sans-serif`;
    context.textAlign = align;
    context.translate(...anchor);
    if (upward) context.rotate(-Math.PI / 2);
    context.fillText(text, 0, 0);
    context.restore();
  }
}

/** A canvas that shows frames as large as the room allows. */
class Stage {
  constructor(canvas) {
    this.canvas = canvas;
  }

  show({ layout, content }, room) {
    const [width, height] = layout.size;
    const scale = devicePixelRatio * Math.min(room.width / width, room.height / height, MAX_SCALE);
    if (layout.grid) this.showGrid(layout, content, scale);
    else this.showDrawings(layout, content, Math.max(scale, MIN_SCALE * devicePixelRatio));
  }

  showDrawings(layout, content, scale) {
    const context = scaledContext(this.canvas, layout.size, scale);
    for (const drawing of content) paint(context, drawing);
    // A screen reader gets the texts.
    const elements = content.flatMap((drawing) => resources[drawing]);
    this.canvas.textContent = elements.flatMap(({ text }) => text ?? []).join(" ");
    this.layout = layout;
  }

  /** Tiles lie on whole pixels, so that no seams show, and only those that change are painted. */
  showGrid(layout, content, largestScale) {
    const { columns, tileSize, corner, background } = layout.grid;
    const tilePixels = Math.max(1, Math.floor(tileSize * largestScale));
    const scale = tilePixels / tileSize;
    if (layout !== this.layout || tilePixels !== this.tilePixels) {
      this.layout = layout;
      this.tilePixels = tilePixels;
      this.shown = [];
      this.sprites = [];
      this.context = scaledContext(this.canvas, layout.size, scale);
      paint(this.context, background);
      this.context.resetTransform();
    }

    const [left, top] = corner.map((coordinate) => Math.round(coordinate * scale));
    content.forEach((drawing, index) => {
      if (this.shown[index] === drawing) return;
      this.sprites[drawing] ??= paintSprite(drawing, layout.grid, scale);
      const x = left + (index % columns) * tilePixels;
      const y = top + Math.floor(index / columns) * tilePixels;
      this.context.drawImage(this.sprites[drawing], x, y);
    });
    this.shown = content;
  }
}

function paintSprite(drawing, { tileSize, colour }, scale) {
  const canvas = document.createElement("canvas");
  const context = scaledContext(canvas, [tileSize, tileSize], scale);
  context.fillStyle = colour;
  context.fillRect(0, 0, tileSize, tileSize);
  paint(context, drawing);
  return canvas;
}

function createKeyEntry({ text, icon, size }) {
  const entry = document.createElement("span");
  if (icon !== null) {
    const canvas = document.createElement("canvas");
    paint(scaledContext(canvas, [size, size], devicePixelRatio), icon);
    entry.append(canvas);
  }
  entry.append(text);
  return entry;
}
