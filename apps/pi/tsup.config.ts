import { defineConfig } from "tsup";
import { licences } from "../cli/bundling/licences.ts";
import { PI_EXTENSION } from "../cli/bundling/pi-extension.ts";

export default defineConfig({ ...PI_EXTENSION, clean: true, esbuildPlugins: [licences()] });
