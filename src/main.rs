fn main() -> std::process::ExitCode {
    houserules::internal::run_command(std::env::args_os())
}
