fn main() -> std::process::ExitCode {
    tokenwhy::cli::main()
}
