export { divertToasts, toast } from "../ui/toast.js";
