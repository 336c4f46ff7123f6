import { installToolchain } from "./toolchain";

export default installToolchain;
