//! What differs between Unix and Windows.

pub use self::platform::*;

/// Keeps a static glibc from loading the system's name service plug-ins, which may be for another version.
#[cfg(static_glibc)]
#[expect(unsafe_code, reason = "glibc offers this only as a C function")]
pub fn use_built_in_name_services() {
    use std::ffi::{c_char, c_int};
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        // SAFETY: both strings are static, and `main` calls this before any thread starts.
        unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
    }
}

#[cfg(unix)]
mod platform {
    use std::io::{self, ErrorKind};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{self, Command, ExitCode, ExitStatus};
    use std::time::Duration;
    use std::{env, fs, thread};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::process::{Pid, Signal, kill_process, setsid};
    use rustix::termios::{QueueSelector, tcflush};
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;
    use signal_hook::low_level::emulate_default_handler;

    /// Linux's `si_code` for a signal from the terminal, which goes to the command too.
    const SENT_BY_KERNEL: i32 = 0x80;

    /// Adds what standard input has to `input`, and says how much. Nothing within `patience` counts as its end.
    pub fn read_input(input: &mut Vec<u8>, patience: Duration) -> io::Result<usize> {
        let stdin = rustix::stdio::stdin();
        let patience = Timespec::try_from(patience).map_err(|_| ErrorKind::InvalidInput)?;
        if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&patience))? == 0 {
            return Ok(0);
        }
        input.reserve(4096);
        Ok(rustix::io::read(stdin, rustix::buffer::spare_capacity(input))?)
    }

    /// Leaves the caller's session and lets go of its pipes, so that neither outlives the other by accident.
    /// Call it before opening anything.
    pub fn detach() {
        let _already_leads = setsid();
        let open = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
        let numbers: Vec<i32> = open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        for inherited in numbers.into_iter().filter(|number| *number > 2) {
            let _was_the_listing = nix::unistd::close(inherited);
        }
    }

    /// A child of a process that has called `detach` needs nothing more.
    pub fn in_background(command: &mut Command) -> &mut Command {
        command
    }

    /// Some agents leave their hook running when they go. Its card must not outlast them.
    pub fn exit_when_output_closes() {
        let _only_tidier = thread::Builder::new().spawn(|| {
            let stdout = rustix::stdio::stdout();
            let mut output = [PollFd::new(&stdout, PollFlags::empty())];
            if poll(&mut output, None).is_ok()
                && output[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
            {
                process::exit(2);
            }
        });
    }

    pub fn has_display() -> bool {
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        cfg!(target_os = "macos") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
    }

    pub fn discard_typed_input() {
        let _not_a_terminal = tcflush(io::stdin(), QueueSelector::IFlush);
    }

    /// Runs a command to its end, passing on the signals that are sent to this process.
    pub fn run_in_place(command: &mut Command) -> io::Result<ExitStatus> {
        let mut signals = SignalsInfo::<WithRawSiginfo>::new([SIGCHLD, SIGTERM])?;
        let mut child = command.spawn()?;
        // Caught only now, so that the command inherits `nohup` and the like.
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2] {
            signals.add_signal(signal)?;
        }
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            let sent =
                signals.wait().filter(|info| info.si_signo != SIGCHLD && info.si_code != SENT_BY_KERNEL);
            for signal in sent.filter_map(|info| Signal::from_named_raw(info.si_signo)) {
                let _has_ended = kill_process(Pid::from_child(&child), signal);
            }
        }
    }

    /// Ends this process as the command ended, by the same signal if there was one.
    pub fn end_like(status: ExitStatus) -> ExitCode {
        let code = status.signal().map_or(status.code().unwrap_or(1), |signal| {
            let _unknown_signal = emulate_default_handler(signal);
            128 + signal
        });
        ExitCode::from(u8::try_from(code).unwrap_or(1))
    }

    /// Resolves when the person or the system asks this process to stop. Listens from the call on.
    pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
        use tokio::signal::unix::{SignalKind, signal};
        let (mut interrupt, mut terminate) =
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        Ok(async move {
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        })
    }
}

#[cfg(windows)]
mod platform {
    use std::io::{self, Read};
    use std::os::windows::process::CommandExt;
    use std::process::{self, Command, ExitCode, ExitStatus};
    use std::sync::mpsc;
    use std::thread;
    use std::time::Duration;

    const DETACHED_PROCESS: u32 = 0x8;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub fn read_input(input: &mut Vec<u8>, patience: Duration) -> io::Result<usize> {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = vec![0; 1 << 16];
            let _gave_up = sender.send(io::stdin().read(&mut chunk).map(|length| chunk[..length].to_vec()));
        });
        let chunk = receiver.recv_timeout(patience).unwrap_or(Ok(Vec::new()))?;
        input.extend(&chunk);
        Ok(chunk.len())
    }

    pub fn detach() {}

    pub fn exit_when_output_closes() {}

    pub fn in_background(command: &mut Command) -> &mut Command {
        command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP)
    }

    pub fn has_display() -> bool {
        true
    }

    pub fn discard_typed_input() {}

    pub fn run_in_place(command: &mut Command) -> io::Result<ExitStatus> {
        command.status()
    }

    pub fn end_like(status: ExitStatus) -> ExitCode {
        process::exit(status.code().unwrap_or(1))
    }

    pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
        let mut interrupt = tokio::signal::windows::ctrl_c()?;
        Ok(async move {
            interrupt.recv().await;
        })
    }
}
