import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { WorldProvider } from "weft-ecs/react";
import { App } from "./app.js";
import { world } from "./simulation.js";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <WorldProvider world={world}>
      <App />
    </WorldProvider>
  </StrictMode>,
);
