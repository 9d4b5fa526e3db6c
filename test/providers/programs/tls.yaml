resources:
  rootKey:
    type: tls:PrivateKey
    properties:
      algorithm: ECDSA
      ecdsaCurve: P384
  root:
    type: tls:SelfSignedCert
    properties:
      keyAlgorithm: ECDSA
      privateKeyPem: ${rootKey.privateKeyPem}
      isCaCertificate: true
      validityPeriodHours: 43800
      allowedUses: [cert_signing, crl_signing]
      subjects:
        - commonName: Shop root
          organization: Shop
  serverKey:
    type: tls:PrivateKey
    properties:
      algorithm: RSA
  request:
    type: tls:CertRequest
    properties:
      keyAlgorithm: RSA
      privateKeyPem: ${serverKey.privateKeyPem}
      dnsNames: [shop.example.com, www.shop.example.com]
      subjects:
        - commonName: shop.example.com
  server:
    type: tls:LocallySignedCert
    properties:
      certRequestPem: ${request.certRequestPem}
      caKeyAlgorithm: ECDSA
      caPrivateKeyPem: ${rootKey.privateKeyPem}
      caCertPem: ${root.certPem}
      validityPeriodHours: 2160
      allowedUses: [server_auth, digital_signature]
outputs:
  rootCertificate: ${root.certPem}
  serverCertificate: ${server.certPem}
