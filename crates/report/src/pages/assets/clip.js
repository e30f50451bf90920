// Reads the clips that clip.rs writes.

/** The value of some compressed JSON in Base64. */
async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(json).json();
}

const CAPTION_SLOT = 0;
const LAYOUT_SLOT = 1;
const FIRST_CONTENT_SLOT = 2;

/** The drawings, layouts and keys that all clips of the page share, by number. */
let resources;

class Clip {
  static async unpack(base64) {
    resources ??= await unpack(document.getElementById("resources").dataset.packed);
    return new Clip(await unpack(base64));
  }

  constructor({ moves, stride, lead, start, isTurningPoint, key, parts, changes }) {
    this.moves = moves;
    this.stride = stride;
    this.lead = lead;
    this.startIndex = (start + lead) / stride;
    this.isTurningPoint = isTurningPoint;
    this.key = resources[key];
    this.slots = [];
    // Each edit also holds the part that it replaces, so the clip runs both ways.
    this.edits = [];
    // For each frame, how many edits lead up to it.
    this.editCounts = [];
    this.decode(parts, changes);
    this.lastIndex = this.editCounts.length - 1;
    this.applied = this.edits.length;
  }

  decode(parts, changes) {
    const numbers = changes.values();
    const previousSlots = [];
    let nextNewPart = 0;
    for (const count of numbers) {
      for (let change = 0; change < count; change++) {
        const slot = (previousSlots[change] ?? 0) + numbers.next().value;
        const number = numbers.next().value;
        const after = parts[number < 0 ? nextNewPart++ : number];
        this.edits.push({ slot, before: this.slots[slot], after });
        this.slots[slot] = after;
        previousSlots[change] = slot;
      }
      this.editCounts.push(this.edits.length);
    }
  }

  /** The caption, the layout, and the numbers of the drawings. */
  frame(index) {
    const { slots, edits } = this;
    while (this.applied < this.editCounts[index]) {
      const { slot, after } = edits[this.applied++];
      slots[slot] = after;
    }
    while (this.applied > this.editCounts[index]) {
      const { slot, before } = edits[--this.applied];
      slots[slot] = before;
    }
    const layout = resources[slots[LAYOUT_SLOT]];
    const content = slots.slice(FIRST_CONTENT_SLOT, FIRST_CONTENT_SLOT + layout.count);
    return { caption: slots[CAPTION_SLOT], layout, content };
  }

  /** How many moves came before a frame. */
  movesBefore(index) {
    return Math.max(0, Math.min(index * this.stride - this.lead, this.moves));
  }
}
