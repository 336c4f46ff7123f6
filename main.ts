import { synthesize } from "./lib/synthesize";

synthesize();
