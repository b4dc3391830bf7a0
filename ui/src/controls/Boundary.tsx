import { Component, type ReactNode } from "react";
import { Failure } from "./Empty";

/** Keeps a fault in one view from blanking the window. */
export class Boundary extends Component<{ children: ReactNode }, { error: unknown }> {
  override state = { error: null };

  static getDerivedStateFromError = (error: unknown) => ({ error });

  override render() {
    const { error } = this.state as { error: unknown };
    return error ? (
      <Failure error={error} retry={() => this.setState({ error: null })} />
    ) : (
      this.props.children
    );
  }
}
