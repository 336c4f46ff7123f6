import * as z from "zod";
import { platformSchema } from "../../lib/config/schema";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** An editor reads `8.4`, `0123` and `true` as YAML does, where the loader keeps them as text. */
function acceptUnquotedText(schema: JsonSchema): void {
  if (schema.type !== "string") return;
  const numbers = (schema.enum ?? []).map(Number).filter(Number.isFinite);
  Object.assign(
    schema,
    { type: ["string", "number", "boolean"] },
    schema.enum && { enum: [...schema.enum, ...numbers] },
  );
}

/** `fixed` is our own keyword, which editors would neither show nor accept. */
function describeFixed(schema: JsonSchema): void {
  if (!schema.fixed) return;
  schema.description = `${schema.description} Cannot change in place.`;
  delete schema.fixed;
}

/** The JSON Schema for completion in editors. Patterns and rules that span keys are left to `wandb-azure check`. */
export function editorSchema(): JsonSchema {
  const schema = z.toJSONSchema(platformSchema, {
    io: "input",
    target: "draft-7",
    override: ({ jsonSchema }) => {
      acceptUnquotedText(jsonSchema);
      describeFixed(jsonSchema);
    },
  });
  return {
    ...schema,
    title: "cdktf-azure-wandb configuration",
    properties: { $schema: { type: "string" }, ...schema.properties },
  };
}
