import type { Summary } from "../generated/Summary";
import { settingOf } from "./setting";

export function SettingLink({ action }: { action: Summary }) {
  const setting = settingOf(action);
  return (
    setting && (
      <button type="button" className="link" onClick={setting.open}>
        {setting.label}
      </button>
    )
  );
}
