//! Speaks each agent's hook dialect, and connects it to Sayso.
