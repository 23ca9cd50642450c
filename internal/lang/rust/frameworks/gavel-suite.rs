// Each file of the staff's tests is a module of this crate.
/*MODULES*/

// Tests run in the order of their names, so this one is the last. A program that exits early never reaches it.
#[test]
fn zzzz_gavel_report() {
    use std::io::Write;
    use std::os::unix::io::FromRawFd;
    let mut request = String::new();
    std::io::stdin().read_line(&mut request).unwrap();
    if let [token, test, _] = request.split('\t').collect::<Vec<_>>()[..] {
        let mut reports = unsafe { std::fs::File::from_raw_fd(3) };
        write!(reports, "start\0{test}\0\0pass\0{test}\0{token}\0", test = test, token = token).unwrap();
    }
}
