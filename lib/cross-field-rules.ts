import type * as z from 'zod';

/** A rule across fields, said twice: for zod, and in CEL for the API server. */
export interface CrossFieldRule<Value> {
  /** The field that the error points at. */
  field: string;
  message: string;
  holds(value: Value): boolean;
  cel: string;
}

export function withRules<Schema extends z.ZodType>(
  schema: Schema,
  rules: readonly CrossFieldRule<z.output<Schema>>[],
): Schema {
  return schema
    .superRefine((value, context) => {
      for (const { field, message, holds } of rules) {
        if (!holds(value)) context.addIssue({ code: 'custom', path: field.split('.'), message });
      }
    })
    .meta({
      'x-kubernetes-validations': rules.map(({ field, message, cel }) => ({
        rule: cel,
        message,
        fieldPath: `.${field}`,
      })),
    });
}
