import { Moon, Sun } from "lucide-react";
import { useState, type ReactNode } from "react";
import { tryStorage } from "../state/storage.js";
import { IconButton } from "./parts.js";

const KEY = "manga-memory:theme:v1";

/** Until the agent chooses one, the theme is the system's. */
export function restoreTheme(): void {
  document.documentElement.dataset.theme = tryStorage(() => localStorage.getItem(KEY)) ?? "";
}

function isDarkNow(): boolean {
  const { theme } = document.documentElement.dataset;
  return theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

export function ThemeButton(): ReactNode {
  const [isDark, setDark] = useState(isDarkNow);
  const other = isDark ? "light" : "dark";
  const toggle = (): void => {
    document.documentElement.dataset.theme = other;
    tryStorage(() => localStorage.setItem(KEY, other));
    setDark(!isDark);
  };
  return <IconButton icon={isDark ? Sun : Moon} label={`Switch to the ${other} theme`} onClick={toggle} />;
}
