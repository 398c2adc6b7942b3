# Mexico, Spanish-speaking South and Central America, and Brazil.
mx:
  inherits: es
  weight: 2
  countries: MX
  faker: es_MX
  rules:
    legal: 5* SA de CV|4* S.A. de C.V.|2* S de RL de CV|SAPI de CV|S.C.|A.C.|SAB de CV|de Mexico SA de CV
    country_name: México|Mexico
    street: "{super} <Col. {street_name}|>"
    rfc: "{^3-4}<| >{#6}{@3}"
    local: |
      3* SPEI <enviado|recibido> {bank} {#7}{note} {#18} {ref?} {party}
      2* <Transferencia SPEI|Abono transferencia SPEI|Pago interbancario|TEF recibido|Traspaso a terceros|Pago cuenta de tercero> <a|de|al benef.|del cliente|por orden de> {party} <Concepto: {note}|{note}|> <Clave de rastreo {@18}|CLABE {#18}|RFC {rfc}|>
      4* {merchant:cut22} <{town:cut13}|{store}|Suc {street_name}|> <RFC: {rfc} {time} AUT: {#6}|{rfc}|[L MX]|>
      <Domiciliacion|Cargo recurrente|Pago de servicio|Deposito de nomina> {org} {ref?}
      2* <{operation}|Retiro cajero automatico|IVA comision|ISR retenido|Pago tarjeta de credito|Retiro sin tarjeta|Meses sin intereses {1..9} de 12> {reference?}
latam:
  inherits: es
  weight: 2
  countries: AR CO CL PE VE EC UY PA CR GT DO BO PY CU
  faker: es_AR es_CO es_CL
  rules:
    legal: 5* S.A.|3* SA|3* S.A.S.|2* Ltda|2* S.R.L.|S.A.C.|SpA|C.A.|EIRL|y Cia Ltda|S.A.C.I.
    country_name: |
      Argentina|Colombia|Chile|Perú|Venezuela|Ecuador|Uruguay|Panamá|Costa Rica|Guatemala|República Dominicana|Bolivia
      Paraguay|Cuba
    street: 2* {super}|<Calle|Carrera|Cra|Cl> {1..150} <No.|#> {1..99}-{1..99}
    local: |
      2* {super}
      3* <Transferencia a|Transferencia de|Transf. recibida|TEF a|TEF de|Traspaso a:|Traspaso de:|Pago PSE|Pago a proveedor|Pago de nomina|Debito automatico|Debin|Credito inmediato|Yape a|Plin de|SINPE Movil|Abono ACH|Pago interbanc> {party} <CUIT {#11}|RUT {#8}-{#1}|NIT {#9}|CBU {#22}|VAR|{note}||>
      2* <Compra con tarjeta de debito|Compra en|Compra nacional|Consumo|Pago:|[O Merpago]*|[O PayU]*|[O dLocal]*> {merchant:cut22} {town?}
      <Impuesto ley 25413|Gravamen movimientos financieros|Impto gobierno 4x1000|ITF|Cuota de manejo|Percepcion IVA|Abono intereses ahorros|Giro cajero automatico|Retencion ingresos brutos|Consignacion nacional|Extraccion|Plazo fijo|Mantencion plan> {ref?}
br:
  inherits: pt
  weight: 3
  countries: BR
  faker: pt_BR
  rules:
    legal: 8* Ltda|2* Ltda.|3* S.A.|2* S/A|SA|ME|Ltda ME|EIRELI|EPP|do Brasil Ltda|Industria e Comercio Ltda
    country_name: 2* Brasil|Brazil
    postcode: "{#5}-{#3}"
    place: 2* {town} [L <BR|BRA>]|2* {town}|{town}< |-|/| - >{state}
    tax_id: "***.{#3}.{#3}-**|{#3}.{#3}.{#3}-{#2}|{#2}.{#3}.{#3}/0001-{#2}|{#11}|{#14}"
    transfer: |
      2* PIX enviado|2* PIX recebido|PIX TRANSF|PIX QRS|Pix - Enviado|Transferência enviada pelo Pix
      Transferência recebida|TED|TED recebida|DOC|TEV|Pagamento de boleto|Pagto eletron cobranca|Pag boleto
      Débito automático|Sispag|Recebimento Pix|Cred TED|Pagamento efetuado
    operation: |
      Tarifa pacote de serviços|Tarifa bancária|IOF|Saque|Rendimento poupança|Rend pago aplic aut|Aplicação CDB
      Resgate automático|Pagamento de fatura|Saldo do dia|Saldo anterior|Juros cheque especial|Depósito em dinheiro
      Estorno de compra|Cesta de serviços|Recarga de celular|Encargos|Anuidade diferenciada|DARF|Liquidação de cobrança
      Cheque compensado|{transfer}
    local: |
      5* {transfer}< | - |: >{day?} {tax_id?} {party}
      2* {transfer} {party:cut15}{dd}/{mm}
      {transfer} - {party} - {tax_id} - {bank} ({#4}) Agência: {#1-4} Conta: {#7}-{#1}
      {transfer} <REM:|DES:|para|de> {party} {day?} {purpose?}
      3* <Compra no débito -|Compra com cartão|Compra cartao deb|Cartao Visa Electron|RSHOP-|Compra Elo|> {merchant:cut22} <{place}|{day}|Parc {01..06}/{06..12}|>
      <PAG*|PG *|MP *|EC *|IFD*|[O Ebanx]*|[O PicPay]*|[O MercadoPago]*><{merchant:glue:cut15}|{merchant}|{person:glue}> {place?}
      2* {operation} {ref?}
