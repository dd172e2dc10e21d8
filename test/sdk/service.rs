//! Web services, asked over loopback.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::support::machine::Machine;
use crate::support::{Project, checkout};

/// Lets Kestrel choose a free port.
const ANY_PORT: &str = "--urls http://127.0.0.1:0";

struct Service {
    process: Child,
    log: Lines<BufReader<ChildStdout>>,
    address: String,
}

impl Service {
    fn start(mut command: Command) -> Service {
        let mut process = command.stdout(Stdio::piped()).spawn().expect("a process");
        let log = BufReader::new(process.stdout.take().expect("a pipe")).lines();
        let mut service = Service {
            process,
            log,
            address: String::new(),
        };
        service.address = service.wait_for("Now listening on: http://");
        service
    }

    /// The rest of the next line of the log that has this text.
    fn wait_for(&mut self, text: &str) -> String {
        let mut lines = self.log.by_ref().map_while(Result::ok);
        let found = lines.find_map(|line| Some(line.split_once(text)?.1.to_string()));
        found.unwrap_or_else(|| panic!("the service ended without logging {text:?}"))
    }

    /// The status and the body, and then the headers.
    fn ask(&self, request: &str, body: &str) -> (String, String) {
        let mut stream = TcpStream::connect(&self.address).expect("a connection");
        let headers = format!(
            "Content-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\n\r\n{body}").expect("a request");
        let mut response = String::new();
        stream.read_to_string(&mut response).expect("a response");
        let (head, body) = response.split_once("\r\n\r\n").expect("headers");
        let status = head.split(' ').nth(1).expect("a status");
        (format!("{status} {body}"), head.into())
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), "").0
    }

    /// As Ctrl-C would. `dotnet run` passes that on to the program.
    fn stop(&mut self) -> Option<i32> {
        let id = self.process.id().to_string();
        Command::new("kill").arg(id).status().ok()?;
        self.process.wait().ok()?.code()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            self.stop();
        }
    }
}

#[test]
fn the_example_routes_injects_logs_and_sweeps() {
    let project = Project::with(&[]);
    project.copy_example("notes", ".");
    project.run("feersum build main.scm").succeeds();
    let start =
        |more| Service::start(project.command(&format!("dotnet bin/main.dll {ANY_PORT}{more}")));
    let mut service = start("");
    let (sum, headers) = service.ask("GET /sum/4?second=5", "");
    assert_eq!(sum, r#"200 {"total":9}"#);
    assert!(headers.contains("X-Language: Scheme"), "{headers}");
    assert_eq!(service.get("/sum/4"), r#"200 {"total":4}"#);
    assert_eq!(service.get("/sum/four"), "400 ");

    let note = r#"{"id":1,"text":"thé  vert"}"#;
    let (posted, headers) = service.ask("POST /notes", r#"{"text": "thé  vert"}"#);
    assert_eq!(posted, format!("201 {note}"));
    assert!(headers.contains("Location: /notes/1"), "{headers}");
    assert_eq!(service.wait_for("Added note "), "1");
    let (refused, _) = service.ask("POST /notes", "{}");
    assert!(refused.starts_with("400") && refused.contains("The Text field is required"));
    assert_eq!(service.get("/notes"), format!("200 [{note}]"));
    assert_eq!(service.get("/notes/1"), format!("200 {note}"));
    assert!(service.get("/notes/2").starts_with("404"));
    assert_eq!(service.get("/notes/1/words"), r#"200 ["thé","vert"]"#);
    assert_eq!(service.stop(), Some(0));

    let mut forgetful = start(" --KeepSeconds 0");
    forgetful.ask("POST /notes", note);
    forgetful.wait_for("Note 1 expired");
    assert_eq!(forgetful.get("/notes"), "200 []");
}

#[test]
fn the_web_template_serves_json() {
    let machine = Machine::with_sdk();
    let template = checkout().join("sdk/Feersum.Templates/content/web");
    let mut install = machine.command("dotnet new install");
    assert!(
        install
            .arg(template)
            .output()
            .is_ok_and(|it| it.status.success())
    );
    machine.run("dotnet new scm-web -o Site").succeeds();
    (machine.files).replace("Site/Site.scmproj", "@VERSION@", env!("CARGO_PKG_VERSION"));
    let service =
        Service::start(machine.command(&format!("dotnet run --project Site -- {ANY_PORT}")));
    assert_eq!(
        service.get("/hello/Ada"),
        r#"200 {"message":"Hello, Ada!"}"#
    );
}
