// Reads the clips that frame_codec.rs writes, and draws their frames. It knows no game.

class Clip {
  static async unpack(base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Clip(await new Response(json).json());
  }

  /** Each change also notes the part that it replaces, so the clip runs both ways. */
  constructor({ moves, stride, parts, changes }) {
    Object.assign(this, { moves, stride, parts, slots: [], edits: [], ends: [] });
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

  /** The caption, the width of the grid or 0 for text, and the tiles or lines. */
  frame(index) {
    const { slots, edits } = this;
    for (; this.applied < this.ends[index]; this.applied += 3) {
      slots[edits[this.applied]] = edits[this.applied + 2];
    }
    for (; this.applied > this.ends[index]; this.applied -= 3) {
      slots[edits[this.applied - 3]] = edits[this.applied - 2];
    }
    const [caption, [width, count]] = slots;
    return { caption, width, content: slots.slice(2, 2 + count) };
  }

  move(index) {
    return Math.min(index * this.stride, this.moves);
  }
}

const INKS = {
  black: "#15171c",
  white: "#f7f5ef",
  grey: "#6b7280",
  red: "#f2555a",
  green: "#3ecf8e",
  blue: "#4d7cfe",
  yellow: "#ffd23f",
  cyan: "#5fdcf2",
  magenta: "#ee82d9",
};
const ARROWS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/** Black pieces need a light board, and everything else looks best on a dark one. */
function boardOf(clip) {
  const isLight = clip.parts.some((part) => part.ink === "black" && part.shape !== "blank");
  const hasWalls = clip.parts.some((part) => part.shape === "block");
  return isLight
    ? { ground: "#e0b873", lines: "#a9854a", offset: 0.5 }
    : { ground: "#12151d", lines: hasWalls ? "transparent" : "#262b38", offset: 0 };
}

/** Draws a grid as large as `room` allows, with edges on whole pixels so that no seams show. */
function drawGrid(canvas, board, { width, content }, room) {
  const height = Math.ceil(content.length / width);
  const fitting = Math.min(room.width / width, room.height / height, 96);
  const size = 2 * Math.max(1, Math.floor((fitting * devicePixelRatio) / 2));
  [canvas.width, canvas.height] = [width * size, height * size];
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  const pen = canvas.getContext("2d");
  pen.fillStyle = board.ground;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = board.lines;
  const [inset, line] = [Math.floor(board.offset * size), Math.ceil(devicePixelRatio / 2)];
  for (let x = board.offset ? 0 : 1; x < width; x++) {
    pen.fillRect(x * size + inset, inset, line, canvas.height - 2 * inset);
  }
  for (let y = board.offset ? 0 : 1; y < height; y++) {
    pen.fillRect(inset, y * size + inset, canvas.width - 2 * inset, line);
  }
  Object.assign(pen, { lineCap: "round", textAlign: "center", textBaseline: "middle" });
  pen.font = `600 ${0.72 * size}px system-ui, sans-serif`;
  // A link reaches into the next tile, so links go below all else.
  for (const links of [true, false]) {
    content.forEach((tile, index) => {
      if (Object.hasOwn(tile.shape, "link") !== links) return;
      const [x, y] = [index % width, Math.floor(index / width)];
      drawTile(pen, tile, (x + 0.5) * size, (y + 0.5) * size, size);
    });
  }
}

function drawTile(pen, { glyph, shape, ink }, x, y, size) {
  const disc = (radius) => {
    pen.beginPath();
    pen.arc(x, y, radius * size, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.fillStyle = pen.strokeStyle = INKS[ink];
  switch (shape) {
    case "blank":
      return;
    case "block":
      pen.globalAlpha = 0.55;
      pen.fillRect(x - size / 2, y - size / 2, size, size);
      pen.globalAlpha = 1;
      return;
    case "dot":
      return disc({ grey: 0.05, white: 0.11 }[ink] ?? 0.26);
    case "disc":
      return disc(0.43);
    case "marked":
      disc(0.43);
      pen.fillStyle = ink === "red" ? INKS.white : INKS.red;
      return disc(0.14);
    case "glyph":
      return pen.fillText(glyph, x, y + 0.04 * size);
  }
  const [right, down] = ARROWS[shape.link];
  pen.lineWidth = 2 * Math.ceil(0.28 * size);
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(x + right * size, y + down * size);
  pen.stroke();
}
