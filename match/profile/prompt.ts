/** The parts of the system prompt, in their usual order. A profile's own `systemPrompt` names them as `{{goal}}`. */
export const PROMPT_PARTS = ['goal', 'reading', 'actions', 'game', 'role', 'answer'] as const;
export type PromptParts = Record<(typeof PROMPT_PARTS)[number], string>;

const PLACEHOLDER = /\{\{\s*([\w-]+)\s*\}\}/g;

const partNamed = (name: string) => PROMPT_PARTS.find((part) => part === name.toLowerCase());

export const unknownPlaceholders = (template: string): string[] =>
  [...template.matchAll(PLACEHOLDER)].flatMap(([whole, name = '']) => (partNamed(name) ? [] : whole));

export function fillPrompt(template: string, parts: PromptParts): string {
  return template.replace(PLACEHOLDER, (whole, name: string) => {
    const part = partNamed(name);
    return part ? parts[part] : whole;
  });
}
