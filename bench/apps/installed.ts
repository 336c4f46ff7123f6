// The main.ts that `init` writes, which uses the built package.
import { synthesize } from "cdktf-azure-wandb";

synthesize();
