/** How long a card must have been visible and unchanged before anything can allow it. */
export const armingDelay = (irreversible: boolean) => (irreversible ? 1000 : 500);

/** Follows one control's presses, to tell a deliberate one from an accident. */
export class Presses {
  /** When the press under way began. Assistive technology clicks without one. */
  private began: number | null = null;
  private keyIsDown = false;

  pointerDown(at: number) {
    this.began = at;
  }

  /** A menu item is chosen by a release alone, wherever the press began. */
  pointerUp() {
    this.began ??= -Infinity;
  }

  keyDown(at: number, repeat: boolean) {
    this.began = repeat || this.keyIsDown ? -Infinity : at;
    this.keyIsDown = true;
  }

  keyUp() {
    this.keyIsDown = false;
  }

  /** Ends the press. `clicks` is 2 on the second click of a double-click. */
  isDeliberate(armedAt: number | null, clicks: number) {
    const began = this.began ?? Infinity;
    this.began = null;
    return armedAt !== null && began >= armedAt && clicks < 2;
  }
}
