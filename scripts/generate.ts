import { writeFileSync } from "node:fs";
import { generatedFiles } from "./generate/files";

for (const [file, text] of Object.entries(generatedFiles())) writeFileSync(file, text);
