export { DoctorCommand } from "./doctor-command.ts";
