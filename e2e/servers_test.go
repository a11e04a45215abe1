//go:build linux

package e2e

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// A store is a running server, and how Terraform is told about it.
type store struct {
	kind, arguments string
	url             string   // the same place, as a source
	env             []string // credentials
	wrong           []string // credentials that the server refuses, if it checks them
	oneWorkspace    bool
	bucket          bucket
}

const wrongSecret = "d3JvbmdzZWNyZXQ="

func startS3(t *testing.T, sh *testenv.Shell, lockWith string) store {
	port, tables := freePort(t), freePort(t)
	sh.Write("s3.json", `{"identities": [{"name": "t", "credentials": [{"accessKey": "test", "secretKey": "testtest"}], "actions": ["Admin", "Read", "Write", "List"]}]}`)
	start(sh, fmt.Sprintf(`mkdir weed && exec %s server -dir=weed -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=16 -volume.max=100 \
		-master.port=%d -volume.port=%d -filer.port=%d -s3 -s3.config=s3.json -s3.port=%d -s3.port.iceberg=0 -filer.localSocket=$PWD/f.sock -s3.localSocket=$PWD/s.sock`,
		testenv.Tool(t, "weed"), freePort(t), freePort(t), freePort(t), port))
	endpoint := func(port int) *string { return aws.String(fmt.Sprint("http://127.0.0.1:", port)) }
	login := credentials.NewStaticCredentialsProvider("test", "testtest", "")
	objects := s3.New(s3.Options{Region: "us-east-1", BaseEndpoint: endpoint(port), UsePathStyle: true, Credentials: login, RetryMaxAttempts: 1})
	testenv.Eventually(t, "the bucket", func() bool {
		_, _ = objects.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: aws.String("states")})
		_, err := objects.PutObject(t.Context(), &s3.PutObjectInput{Bucket: aws.String("states"), Key: aws.String("env:/other/file"), Body: strings.NewReader("x")})
		return err == nil
	})
	if strings.HasPrefix(lockWith, "dynamodb") {
		start(sh, fmt.Sprintf("exec %s %s --host 127.0.0.1 --port %d --createTableMs 0", testenv.Tool(t, "node"), testenv.Tool(t, "dynalite"), tables))
		awaitPort(t, tables)
		_, err := dynamodb.New(dynamodb.Options{Region: "us-east-1", BaseEndpoint: endpoint(tables), Credentials: login}).CreateTable(t.Context(), &dynamodb.CreateTableInput{
			TableName: aws.String("locks"), BillingMode: types.BillingModePayPerRequest,
			KeySchema:            []types.KeySchemaElement{{AttributeName: aws.String("LockID"), KeyType: types.KeyTypeHash}},
			AttributeDefinitions: []types.AttributeDefinition{{AttributeName: aws.String("LockID"), AttributeType: types.ScalarAttributeTypeS}},
		})
		testenv.Check(t, err)
	}
	sh.Write(filepath.Join(sh.Home, ".aws/credentials"), "[team]\naws_access_key_id = test\naws_secret_access_key = testtest\n")
	watched := &spy{}
	put := func(key, content string) error {
		patient := func(o *s3.Options) { o.RetryMaxAttempts = 10 } // the server refuses writes while it adds volumes
		_, err := objects.PutObject(t.Context(), &s3.PutObjectInput{Bucket: aws.String("states"), Key: &key, Body: strings.NewReader(content)}, patient)
		return err
	}
	return store{
		bucket: bucket{put: put, spy: watched, glob: "s3://states/%s?region=us-east-1&use_path_style=true&endpoint=" + testenv.Serve(t, watched.before(*endpoint(port)))},
		kind:   "s3",
		arguments: fmt.Sprintf(`bucket = "states"
			key = "app/main.tfstate"
			region = "us-east-1"
			endpoints = { s3 = %q, dynamodb = %q }
			use_path_style = true
			skip_credentials_validation = true
			skip_requesting_account_id = true
			skip_metadata_api_check = true
			%s`, *endpoint(port), *endpoint(tables), lockWith),
		url:   "s3://states/app/main.tfstate?region=us-east-1&use_path_style=true&endpoint=" + *endpoint(port),
		env:   []string{"AWS_PROFILE=team"},
		wrong: []string{"AWS_PROFILE=", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=" + wrongSecret},
	}
}

func startGCS(t *testing.T, sh *testenv.Shell) store {
	port := freePort(t)
	base := fmt.Sprint("http://127.0.0.1:", port)
	start(sh, fmt.Sprintf("exec %s -scheme http -host 127.0.0.1 -port %d -backend memory -public-host 127.0.0.1:%[2]d -external-url %s", testenv.Tool(t, "fake-gcs-server"), port, base))
	awaitPort(t, port)
	answer, err := http.Post(base+"/storage/v1/b", "application/json", strings.NewReader(`{"name": "states"}`))
	testenv.Check(t, err)
	answer.Body.Close()
	watched := &spy{}
	put := func(key, content string) error {
		answer, err := http.Post(base+"/upload/storage/v1/b/states/o?uploadType=media&name="+url.QueryEscape(key), "text/plain", strings.NewReader(content))
		if err != nil {
			return err
		}
		return answer.Body.Close()
	}
	endpoint := "GOOGLE_STORAGE_CUSTOM_ENDPOINT=" + testenv.Serve(t, watched.before(base)) + "/storage/v1/"
	return store{
		bucket: bucket{put: put, spy: watched, glob: "gs://states/%s", env: []string{endpoint}},
		kind:   "gcs", arguments: "bucket = \"states\"\nprefix = \"team/app\"", url: "gs://states/team/app",
		env: []string{"GOOGLE_OAUTH_ACCESS_TOKEN=dummy", "GOOGLE_STORAGE_CUSTOM_ENDPOINT=" + base + "/storage/v1/"},
	}
}

func startConsul(t *testing.T, sh *testenv.Shell, more string) store {
	port := freePort(t)
	start(sh, fmt.Sprintf("exec %s agent -dev -bind=127.0.0.1 -client=127.0.0.1 -hcl 'disable_update_check=true connect{enabled=false} "+
		"ports{dns=-1 grpc=-1 serf_wan=-1 http=%d serf_lan=%d server=%d}'", testenv.Tool(t, "consul"), port, freePort(t), freePort(t)))
	testenv.Eventually(t, "Consul's node", func() bool {
		answer, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/v1/health/state/passing", port))
		if err != nil {
			return false
		}
		defer answer.Body.Close()
		checks, _ := io.ReadAll(answer.Body)
		return strings.Contains(string(checks), "serfHealth")
	})
	return store{
		kind: "consul", arguments: fmt.Sprintf("address = \"127.0.0.1:%d\"\npath = \"team/app\"\n%s", port, more),
		url: fmt.Sprintf("consul://127.0.0.1:%d/team/app", port),
	}
}

func startPostgres(t *testing.T, sh *testenv.Shell) store {
	port := freePort(t)
	sh.Write("password", "letmein1")
	start(sh, fmt.Sprintf("%s -D pg -A scram-sha-256 --pwfile password -U tf --no-sync && exec %s -D pg -h 127.0.0.1 -p %d -k '' -F -c shared_memory_type=mmap",
		testenv.Tool(t, "initdb"), testenv.Tool(t, "postgres"), port),
		func(a *syscall.SysProcAttr) {
			a.Pdeathsig = syscall.SIGQUIT
			if os.Getuid() == 0 { // it refuses to run as root, so root goes by another number
				a.Cloneflags = syscall.CLONE_NEWUSER
				a.UidMappings, a.GidMappings = []syscall.SysProcIDMap{{ContainerID: 65534, Size: 1}}, []syscall.SysProcIDMap{{ContainerID: 65534, Size: 1}}
			}
		})
	testenv.Eventually(t, "PostgreSQL", func() bool {
		return sh.Try(fmt.Sprintf("%s -h 127.0.0.1 -p %d", testenv.Tool(t, "pg_isready"), port)).Code == 0
	})
	address := fmt.Sprintf("postgres://tf@127.0.0.1:%d/postgres?sslmode=disable", port)
	return store{
		kind: "pg", arguments: fmt.Sprintf("conn_str = %q", address), url: address,
		env: []string{"PGPASSWORD=letmein1"}, wrong: []string{"PGPASSWORD=" + wrongSecret},
	}
}

// startHTTP serves the http backend's protocol, as GitLab does.
func startHTTP(t *testing.T, _ *testenv.Shell) store {
	var mu sync.Mutex
	var state, lock []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		switch user, password, _ := r.BasicAuth(); {
		case user != "ci" || password != "letmein1":
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method == "LOCK" && lock != nil:
			w.WriteHeader(http.StatusLocked)
			_, _ = w.Write(lock)
		case r.Method == "LOCK":
			lock, _ = io.ReadAll(r.Body)
		case r.Method == "UNLOCK": // whoever asks, so that a careless release would show
			lock = nil
		case r.Method == http.MethodPost:
			state, _ = io.ReadAll(r.Body)
		case state == nil:
			w.WriteHeader(http.StatusNoContent)
		default:
			_, _ = w.Write(state)
		}
	}))
	t.Cleanup(server.Close)
	address := server.URL + "/api/v4/projects/1/terraform/state/app"
	return store{
		kind: "http", arguments: fmt.Sprintf("address = %[1]q\nlock_address = %[1]q\nunlock_address = %[1]q", address), url: address, oneWorkspace: true,
		env: []string{"TF_HTTP_USERNAME=ci", "TF_HTTP_PASSWORD=letmein1"}, wrong: []string{"TF_HTTP_PASSWORD=" + wrongSecret},
	}
}

// serveTLS serves any of the names on one loopback port. It returns that
// address, and the variables under which a program trusts and finds the names.
func serveTLS(t *testing.T, sh *testenv.Shell, handler http.Handler, names ...string) (address string, env []string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testenv.Check(t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		DNSNames: names, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	testenv.Check(t, err)
	front := httptest.NewUnstartedServer(handler)
	front.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	front.StartTLS()
	t.Cleanup(front.Close)
	address = front.Listener.Addr().String()

	// Every tunnel ends at the front, so no name is ever looked up or dialled.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		if server, err := net.Dial("tcp", address); err == nil {
			fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(server, client); server.Close() }()
			_, _ = io.Copy(client, server)
		}
	}))
	t.Cleanup(proxy.Close)
	trusted := sh.Write(filepath.Join(sh.Home, "ca.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	return address, []string{"HTTPS_PROXY=" + proxy.URL, "SSL_CERT_FILE=" + trusted}
}

const azureKey = "dGVzdHRlc3Q="

func startAzure(t *testing.T, sh *testenv.Shell) store {
	port := freePort(t)
	start(sh.With("AZURITE_ACCOUNTS=acct:"+azureKey), fmt.Sprintf(
		"exec %s %s --blobHost 127.0.0.1 --blobPort %d --inMemoryPersistence --disableTelemetry --skipApiVersionCheck --silent",
		testenv.Tool(t, "node"), testenv.Tool(t, "azurite-blob"), port))
	awaitPort(t, port)
	azurite := &url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", port)}
	key, err := container.NewSharedKeyCredential("acct", azureKey)
	testenv.Check(t, err)
	client, err := container.NewClientWithSharedKeyCredential(azurite.String()+"/acct/states", key, nil)
	testenv.Check(t, err)
	_, err = client.Create(context.Background(), nil)
	testenv.Check(t, err)

	mux := entraStandIn()
	watched := &spy{}
	put := func(key, content string) error {
		_, err := client.NewBlockBlobClient(key).UploadBuffer(t.Context(), []byte(content), nil)
		return err
	}
	mux.Handle("acct.blob.azurite.test/", watched.before(azurite.String()))
	_, env := serveTLS(t, sh, mux, "acct.blob.azurite.test", "cloud.test")
	return store{
		bucket: bucket{put: put, spy: watched, glob: "azurerm://acct/states/%s"},
		kind:   "azurerm", arguments: "storage_account_name = \"acct\"\ncontainer_name = \"states\"\nkey = \"app.tfstate\"",
		url: "azurerm://acct/states/app.tfstate",
		env: append(env, "ARM_METADATA_HOST=cloud.test", "ARM_ACCESS_KEY="+azureKey), wrong: []string{"ARM_ACCESS_KEY=" + wrongSecret},
	}
}

// entraStandIn describes a cloud, signs in one application, and gives it the account's key.
func entraStandIn() *http.ServeMux {
	mux := http.NewServeMux()
	reply := func(pattern, body string, allowed func(*http.Request) bool) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if allowed != nil && !allowed(r) {
				http.Error(w, `{"error": "invalid_client"}`, http.StatusUnauthorized)
				return
			}
			fmt.Fprint(w, body)
		})
	}
	bearer := func(token string) func(*http.Request) bool {
		return func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+token }
	}
	reply("cloud.test/metadata/endpoints", `{"name": "test", "resourceManager": "https://cloud.test/", "microsoftGraphResourceId": "https://cloud.test/",
		"authentication": {"loginEndpoint": "https://cloud.test/", "audiences": ["https://cloud.test/"], "tenant": "common", "identityProvider": "AAD"},
		"suffixes": {"storage": "azurite.test"}}`, nil)
	reply("cloud.test/tenant/v2.0/.well-known/openid-configuration", `{"issuer": "https://cloud.test/tenant/v2.0",
		"token_endpoint": "https://cloud.test/tenant/token", "authorization_endpoint": "https://cloud.test/tenant/authorize"}`, nil)
	reply("cloud.test/tenant/token", `{"access_token": "issued", "expires_in": 3600, "token_type": "Bearer"}`, func(r *http.Request) bool {
		return r.FormValue("client_secret") == "letmein1" || r.FormValue("client_assertion") == "from-actions"
	})
	reply("cloud.test/actions", `{"value": "from-actions"}`, bearer("job"))
	reply("POST cloud.test/subscriptions/sub/resourceGroups/rg/providers/Microsoft.Storage/storageAccounts/acct/listKeys",
		`{"keys": [{"value": "`+azureKey+`"}]}`, bearer("issued"))
	return mux
}
