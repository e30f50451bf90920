// Reads the clips that clip.rs writes, and paints their drawings. It knows no game and no shape.

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(json).json();
}

/** Cards and text are never drawn smaller than this, but scroll. */
const LEGIBLE = 0.6;

let drawings;

class Clip {
  static async unpack(base64) {
    drawings ??= await unpack(document.getElementById("drawings").dataset.packed);
    return new Clip(await unpack(base64));
  }

  /** Each change also notes the part that it replaces, so the clip runs both ways. */
  constructor({ parts, changes, ...facts }) {
    Object.assign(this, facts, { key: drawings[facts.key], slots: [], edits: [], ends: [] });
    const anchors = [];
    let unused = 0;
    for (let at = 0; at < changes.length; ) {
      for (let nth = 0, count = changes[at++]; nth < count; nth++, at += 2) {
        const slot = (anchors[nth] = (anchors[nth] ?? 0) + changes[at]);
        const part = parts[changes[at + 1] < 0 ? unused++ : changes[at + 1]];
        this.edits.push(slot, this.slots[slot], part);
        this.slots[slot] = part;
      }
      this.ends.push(this.edits.length);
    }
    this.last = this.ends.length - 1;
    this.applied = this.edits.length;
  }

  /** The caption, the layout, and the numbers of the drawings. */
  frame(index) {
    const { slots, edits } = this;
    for (; this.applied < this.ends[index]; this.applied += 3) {
      slots[edits[this.applied]] = edits[this.applied + 2];
    }
    for (; this.applied > this.ends[index]; this.applied -= 3) {
      slots[edits[this.applied - 3]] = edits[this.applied - 2];
    }
    const [caption, layout] = [slots[0], drawings[slots[1]]];
    return { caption, layout, content: slots.slice(2, 2 + layout.count) };
  }

  move(index) {
    return Math.max(0, Math.min(index * this.stride - this.lead, this.moves));
  }

  /** The frame that the clip opens at. */
  get first() {
    return (this.start + this.lead) / this.stride;
  }
}

/** Sizes a canvas in the screen's own pixels, and gives a pen that works in a drawing's units. */
function penFor(canvas, [width, height], scale) {
  [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  return pen;
}

function paint(pen, number) {
  for (const { path, colour, text, spot, font, align, upward } of drawings[number]) {
    pen.fillStyle = colour;
    if (text === undefined) {
      pen.fill(new Path2D(path));
      continue;
    }
    pen.save();
    Object.assign(pen, { font: `${font} Helvetica, Arial, sans-serif`, textAlign: align });
    pen.translate(...spot);
    pen.rotate(upward ? -Math.PI / 2 : 0);
    pen.fillText(text, 0, 0);
    pen.restore();
  }
}

/** A canvas that shows frames as large as the room allows. */
class Stage {
  constructor(canvas) {
    this.canvas = canvas;
  }

  show({ layout, content }, room) {
    const { size, grid } = layout;
    const scale = devicePixelRatio * Math.min(room.width / size[0], room.height / size[1], 1.25);
    if (grid) return this.showGrid(layout, content, Math.max(1, Math.floor(grid.tile * scale)));

    const pen = penFor(this.canvas, size, Math.max(scale, LEGIBLE * devicePixelRatio));
    content.forEach((number) => paint(pen, number));
    const texts = content.flatMap((number) => drawings[number].map(({ text }) => text ?? []));
    this.canvas.textContent = texts.flat().join(" ");
    this.layout = layout;
  }

  /** Tiles lie on whole pixels, so that no seams show, and only those that change are painted. */
  showGrid(layout, content, side) {
    const { columns, tile, corner, backdrop, ground } = layout.grid;
    const scale = side / tile;
    if (layout !== this.layout || side !== this.side) {
      Object.assign(this, { layout, side, shown: [], sprites: [] });
      this.pen = penFor(this.canvas, layout.size, scale);
      paint(this.pen, backdrop);
      this.pen.resetTransform();
    }

    const sprite = (number) => {
      const pen = penFor(document.createElement("canvas"), [tile, tile], scale);
      pen.fillStyle = ground;
      pen.fillRect(0, 0, tile, tile);
      paint(pen, number);
      return pen.canvas;
    };
    const [left, top] = corner.map((at) => Math.round(at * scale));
    content.forEach((number, index) => {
      if (this.shown[index] === number) return;
      const [x, y] = [index % columns, Math.floor(index / columns)];
      this.pen.drawImage((this.sprites[number] ??= sprite(number)), left + x * side, top + y * side);
    });
    this.shown = content;
  }
}

function keyEntry({ text, drawing, size }) {
  const entry = document.createElement("span");
  if (drawing !== null) {
    const canvas = entry.appendChild(document.createElement("canvas"));
    paint(penFor(canvas, [size, size], devicePixelRatio), drawing);
  }
  entry.append(text);
  return entry;
}
