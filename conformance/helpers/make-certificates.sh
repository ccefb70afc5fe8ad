#!/bin/sh
# Makes the keys and certificates in helpers/certificates, which only the TLS cases trust. Needs OpenSSL 3.
set -eu
out=$(cd "$(dirname "$0")/certificates" && pwd)
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT
exec 2>log

cat > ca.cnf <<END
[ca]
default_ca = authority
[authority]
database = index
serial = serial
new_certs_dir = .
default_md = sha256
policy = policy
unique_subject = no
[policy]
commonName = supplied
END
: > index
echo 1000 > serial

for key in leaf authority other; do openssl genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-256 -out $key.key; done
openssl pkcs8 -topk8 -in leaf.key -passout pass:sesame -out "$out/leaf-encrypted.key"

# issue NAME SUBJECT KEY ISSUER ISSUER_KEY EXTENSIONS [FROM TO]
issue() {
  openssl req -new -key "$3.key" -subj "/CN=$2" -out request
  printf "$6\n" > extensions
  [ "$4" = "$1" ] && signer=-selfsign || signer="-cert $4.crt"
  openssl ca -batch -notext -config ca.cnf -in request $signer -keyfile "$5.key" -extfile extensions \
    -startdate "${7:-20200101000000Z}" -enddate "${8:-21200101000000Z}" -out "$1.crt"
}
ca='basicConstraints=critical,CA:TRUE'
names='subjectAltName=DNS:localhost,DNS:*.example.test,IP:127.0.0.1,IP:::1'
authority() { issue "$1" "$1" authority "$2" authority "$3"; }
# A leaf followed by its issuers below the root.
leaf() {
  name=$1 issuer=$2 extensions=$3
  shift 3
  issue "$name" localhost leaf "$issuer" authority "$extensions" "$@"
  [ "$issuer" = root ] && cp "$name.crt" "$out" || cat "$name.crt" "$issuer.crt" > "$out/$name.crt"
}

authority root root "$ca"
authority middle root "$ca,pathlen:0"
authority too-deep middle "$ca"
authority not-ca root 'basicConstraints=CA:FALSE'
authority no-signing root "$ca\nkeyUsage=digitalSignature"
authority only-example root "$ca\nnameConstraints=critical,permitted;DNS:example.test"
authority no-loopback root "$ca\nnameConstraints=critical,excluded;IP:127.0.0.0/255.0.0.0"

leaf good root "$names"
leaf revoked root "$names"
leaf expired root "$names" 20200101000000Z 20210101000000Z
leaf not-yet-valid root "$names" 21190101000000Z 21200101000000Z
leaf client-only root "$names\nextendedKeyUsage=clientAuth"
leaf unknown-critical root "$names\n1.2.3.4=critical,ASN1:NULL"
for issuer in middle too-deep not-ca no-signing only-example no-loopback; do leaf "under-$issuer" $issuer "$names"; done
cat middle.crt >> "$out/under-too-deep.crt"
leaf within-constraint only-example 'subjectAltName=DNS:www.example.test'

# It claims the root's name, but another key signs.
issue impostor root other impostor other "$ca"
issue forged localhost leaf impostor other "$names\nauthorityKeyIdentifier=none"

openssl req -new -key leaf.key -subj /CN=localhost | openssl x509 -req -CA root.crt -CAkey authority.key -days 36500 -out version-1.crt
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 36500 -keyout self-signed.key -out self-signed.crt
openssl ca -config ca.cnf -cert root.crt -keyfile authority.key -revoke revoked.crt
openssl ca -config ca.cnf -cert root.crt -keyfile authority.key -gencrl -crldays 36500 -out root.crl

cp leaf.key root.crt root.crl middle.crt forged.crt version-1.crt self-signed.key self-signed.crt "$out"

for bits in 1024 2048; do openssl genrsa -out "$out/rsa-$bits.key" $bits; done
openssl ec -in leaf.key -aes128 -passout pass:sesame -out "$out/leaf-traditional.key"
bundle() { openssl pkcs12 -export -inkey leaf.key -in good.crt -certfile root.crt "$@"; }
bundle -passout pass:sesame -out "$out/good.pfx"
bundle -passout pass: -keypbe PBE-SHA1-3DES -certpbe PBE-SHA1-3DES -macalg sha1 -out "$out/good-triple-des.pfx"
bundle -passout pass:sesame -legacy -out "$out/good-rc2.pfx"
