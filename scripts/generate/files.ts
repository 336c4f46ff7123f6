import { editorSchema } from "./editor-schema";
import { referencePage } from "./reference-page";
import { upstreamPage } from "./upstream-page";

/** The files that are derived from the schema, by their path in the project. */
export function generatedFiles(): Record<string, string> {
  return {
    "platform.schema.json": `${JSON.stringify(editorSchema(), null, 2)}\n`,
    "docs/configuration.md": referencePage(),
    "docs/upstream.md": upstreamPage(),
  };
}
