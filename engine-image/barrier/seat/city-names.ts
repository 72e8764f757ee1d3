const PLAIN = /^[A-Za-z][A-Za-z0-9' -]*[A-Za-z0-9]$/;
const PLACEHOLDER = /#\w+#/g;

/** The engine takes only ASCII names and puts them into markup, so any other name reaches it as a placeholder. */
export class CityNames {
  private readonly byPlaceholder = new Map<string, string>();
  private added: Record<string, string> = {};

  /** `unique` must differ for each city. */
  static forEngine(name: string, unique: string): string {
    return PLAIN.test(name) ? name : `#${unique}#`;
  }

  add(names: Record<string, string>): void {
    for (const [placeholder, name] of Object.entries(names)) this.byPlaceholder.set(placeholder, name);
    Object.assign(this.added, names);
  }

  /** The names added since the last call. */
  takeAdded(): Record<string, string> {
    const { added } = this;
    this.added = {};
    return added;
  }

  /** An engine's name or message, with the names that the seats gave. */
  spell(text: string): string {
    return text.replace(PLACEHOLDER, (placeholder) => this.byPlaceholder.get(placeholder) ?? placeholder);
  }
}
