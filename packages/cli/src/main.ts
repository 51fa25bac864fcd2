#!/usr/bin/env node
// From Node 22 on, the code that one run compiles is kept for the next. That holds only for what is imported afterwards.
const modules = process.getBuiltinModule("node:module") as { enableCompileCache?: () => void };
modules.enableCompileCache?.();
await import("./program.ts");
