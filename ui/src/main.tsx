import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/index.css";
import { App } from "./App";
import { Failure } from "./controls/Empty";
import { cache } from "./state/cache";
import { start } from "./state/start";

const root = createRoot(document.getElementById("root") as HTMLElement);

start().then(
  () =>
    root.render(
      <StrictMode>
        <QueryClientProvider client={cache}>
          <App />
        </QueryClientProvider>
      </StrictMode>,
    ),
  (error: unknown) => root.render(<Failure error={error} retry={() => location.reload()} />),
);
