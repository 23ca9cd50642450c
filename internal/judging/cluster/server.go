package cluster

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"github.com/nats-io/nats-server/v2/server"

	"gavel/internal/base/fault"
)

// An Invitation is what a worker needs to join an embedded server.
type Invitation struct {
	Access
	// File holds the credential, if gavel made it.
	File string
}

// An identity outlives a crash, so that the workers find the same server again.
type identity struct {
	Certificate []byte
	Key         ed25519.PrivateKey
	// Port is the last one that the system chose.
	Port int
}

// An embedded server runs inside the coordinator. It always uses TLS, so that
// nobody who takes its port after a crash, even on loopback, learns the credential.
type embedded struct {
	*server.Server
	Invitation
	store string
}

// parseAddress reads HOST:PORT, HOST or PORT.
func parseAddress(address string) (host string, port int, err error) {
	host, digits, err := net.SplitHostPort(address)
	if _, notPort := strconv.Atoi(address); notPort == nil {
		host, digits = "", address
	} else if err != nil {
		host, digits = strings.Trim(address, "[]"), strconv.Itoa(server.DEFAULT_PORT)
	}
	number, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || strings.ContainsAny(host, "/@ ") {
		return "", 0, fmt.Errorf("--listen %s is not an address; write 4222 for this machine alone, or 0.0.0.0:4222 for any", address)
	}
	return cmp.Or(host, "127.0.0.1"), int(number), nil
}

// embed starts a server that keeps its files in dir. Without a credential it makes one.
func embed(address, dir string, credential Credential) (e *embedded, err error) {
	host, port, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	e = &embedded{store: filepath.Join(dir, "queue")}
	if e.Credential = credential; credential == "" {
		e.File = filepath.Join(dir, "credential")
		if e.Credential, err = keepCredential(e.File); err != nil {
			return nil, fault.Machine(err)
		}
	} else if credential.isJWT() || len(credential) < 16 {
		return nil, errors.New("--listen takes a token of 16 characters or more as its credential; give none, and gavel makes one")
	}
	file := filepath.Join(dir, "server.json")
	id, err := loadIdentity(file)
	if err != nil {
		return nil, fault.Machine(err)
	}
	if id.Port, err = freePort(host, cmp.Or(port, id.Port)); err != nil && port == 0 {
		id.Port, err = freePort(host, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("--listen %s: %w; choose another address, or port 0 for any that is free", address, err)
	}
	if err := renameio.WriteFile(file, encode(id), 0o600); err != nil {
		return nil, fault.Machine(err)
	}
	options := &server.Options{
		Host: host, Port: id.Port, JetStream: true, StoreDir: e.store, NoSigs: true, NoLog: true, Authorization: string(e.Credential),
		TLSTimeout: silence.Seconds(), AuthTimeout: silence.Seconds(),
		TLSConfig: &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{{Certificate: [][]byte{id.Certificate}, PrivateKey: id.Key}}},
	}
	if user, password, found := strings.Cut(options.Authorization, ":"); found {
		options.Authorization, options.Username, options.Password = "", user, password
	}
	if net.ParseIP(host).IsUnspecified() {
		host = hostname()
	}
	e.URL, e.Pin = "tls://"+net.JoinHostPort(host, strconv.Itoa(id.Port)), pinOf(id.Certificate)
	if e.Server, err = server.NewServer(options); err != nil {
		return nil, fault.Machine(err)
	}
	if e.Start(); !e.ReadyForConnections(silence) {
		e.Shutdown()
		return nil, fault.Machine(fmt.Errorf("the server did not start on %s; check the address, and the room in %s", e.URL, dir))
	}
	return e, nil
}

func hostname() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

// freePort gives the reason why a port cannot be had, which the server would only log.
func freePort(host string, port int) (int, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return 0, err
	}
	address, _ := listener.Addr().(*net.TCPAddr)
	return address.Port, listener.Close()
}

func keepCredential(file string) (Credential, error) {
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		if err := renameio.WriteFile(file, []byte(rand.Text()+"\n"), 0o600); err != nil {
			return "", err
		}
	}
	return ReadCredential(file)
}

// loadIdentity makes a new one unless the file holds one.
func loadIdentity(file string) (id identity, err error) {
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &id) == nil && len(id.Key) == ed25519.PrivateKeySize {
		return id, nil
	}
	if _, id.Key, err = ed25519.GenerateKey(nil); err != nil {
		return id, err
	}
	// Workers check the pin alone, so neither the name nor the dates matter.
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "gavel"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(10, 0, 0)}
	id.Certificate, err = x509.CreateCertificate(rand.Reader, template, template, id.Key.Public(), id.Key)
	return id, err
}

// stop ends the server. Its queue stays unless the grading is finished.
func (e *embedded) stop(finished bool) {
	e.Shutdown()
	if e.WaitForShutdown(); finished {
		_ = os.RemoveAll(e.store) // The next grading empties it otherwise.
	}
}
