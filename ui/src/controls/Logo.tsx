import icon from "../../../icons/icon.svg";

export const Logo = () => <img className="logo" src={icon} alt="" draggable={false} />;
