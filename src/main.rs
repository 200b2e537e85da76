fn main() -> std::process::ExitCode {
    houserules::cli::run()
}
