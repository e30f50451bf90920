// The player's controls.

/** Moves a second. */
const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 500, 2000, 10000];
/** A game starts at the slowest speed that gets through it in so many seconds. */
const USUAL_SECONDS = 45;

class Player {
  constructor(root) {
    const names = "cell about stage caption play back forward scrub position speed".split(" ");
    for (const name of names) this[name] = root.querySelector(`.${name}`);
    [this.canvas, this.lines] = this.stage.children;
    this.picks = [...root.querySelectorAll(".picks button")];
    this.games = [...root.querySelectorAll("data")];
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed} / s`, speed)));

    this.cell.onchange = () => this.load(this.pick);
    for (const button of this.picks) button.onclick = () => this.load(button.value);
    this.play.onclick = () => this.run(!this.animation);
    this.back.onclick = () => this.jump(this.index - 1);
    this.forward.onclick = () => this.jump(this.index + 1);
    this.scrub.oninput = () => this.jump(this.scrub.valueAsNumber);
    root.onkeydown = (event) => this.onKey(event);
    addEventListener("resize", () => this.show(this.index));
    this.addLinks(root);
    this.load("best");
  }

  /** Gives each cell's distributions a button that leads here. */
  addLinks(root) {
    for (const { value } of this.cell.options) {
      const button = document.createElement("button");
      button.textContent = "Watch";
      button.onclick = async () => {
        this.cell.value = value;
        await this.load(this.pick);
        root.scrollIntoView({ block: "center" });
        root.focus({ preventScroll: true });
        this.run(true);
      };
      root.parentElement.querySelector(`.spread[data-cell="${value}"] h3`).append(button);
    }
  }

  onKey(event) {
    const faster = (steps) => {
      const index = this.speed.selectedIndex + steps;
      if (index in SPEEDS) this.speed.selectedIndex = index;
    };
    const action = {
      " ": () => this.play.click(),
      ArrowLeft: () => this.back.click(),
      ArrowRight: () => this.forward.click(),
      ArrowUp: () => faster(1),
      ArrowDown: () => faster(-1),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
    }[event.key];
    const isTaken = event.target.matches(event.key === " " ? "select, button" : "select");
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  /** Shows the start of the chosen cell's game, or of another if the page lacks that one. */
  async load(wanted) {
    const own = this.games.filter((game) => game.dataset.cell === this.cell.value);
    const find = (pick) => own.find((game) => game.dataset.picks.includes(pick));
    this.pick = find(wanted) ? wanted : this.picks.find(({ value }) => find(value)).value;
    for (const button of this.picks) {
      button.disabled = !find(button.value);
      button.ariaPressed = button.value === this.pick;
    }
    const game = (this.game = find(this.pick));
    this.run(false);
    const clip = await Clip.unpack(game.value).catch((error) => {
      this.caption.textContent = `This browser cannot read the game: ${error.message}`;
    });
    if (!clip || game !== this.game) return;
    [this.clip, this.board] = [clip, boardOf(clip)];
    const gaps = clip.stride > 1 ? `. The page holds one move in ${clip.stride}.` : "";
    this.about.textContent = game.textContent + gaps;
    this.scrub.max = clip.last;
    this.speed.value = SPEEDS.find((speed) => speed * USUAL_SECONDS >= clip.moves) ?? SPEEDS.at(-1);
    this.show(0);
  }

  run(playing) {
    cancelAnimationFrame(this.animation);
    this.animation = null;
    this.play.textContent = playing && this.clip ? "Pause" : "Play";
    if (!playing || !this.clip) return;
    if (this.index === this.clip.last) this.show(0);
    let [before, owed] = [null, 0];
    const tick = (now) => {
      // A hidden tab gets no ticks, and should not leap ahead on its return.
      owed += (Math.min(now - (before ?? now), 250) / 1000) * (this.speed.value / this.clip.stride);
      before = now;
      if (owed >= 1) this.show(this.index + Math.floor(owed));
      owed %= 1;
      if (this.index === this.clip.last) this.run(false);
      else this.animation = requestAnimationFrame(tick);
    };
    this.animation = requestAnimationFrame(tick);
  }

  jump(index) {
    this.run(false);
    this.show(index);
  }

  show(index) {
    const { clip } = this;
    if (!clip) return;
    this.scrub.value = this.index = Math.max(0, Math.min(index, clip.last));
    const frame = clip.frame(this.index);
    const [move, moves] = [clip.move(this.index), clip.moves].map((n) => n.toLocaleString("en"));
    this.position.value = `${move} / ${moves}`;
    this.position.style.minWidth = `${2 * moves.length + 2}ch`;
    this.caption.textContent = frame.caption;
    [this.canvas.hidden, this.lines.hidden] = [frame.width === 0, frame.width > 0];
    if (frame.width === 0) {
      this.lines.textContent = frame.content.join("\n");
    } else {
      const room = { width: this.stage.clientWidth, height: Math.min(480, 0.65 * innerHeight) };
      drawGrid(this.canvas, this.board, frame, room);
    }
  }
}

for (const root of document.querySelectorAll(".player")) new Player(root);
