fn main() -> std::process::ExitCode {
    houserules::internal::run_command()
}
